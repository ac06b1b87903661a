"""What is wrong with a crawled site.

Workers read `facts` from each page. After the crawl, `analysis` turns the stored responses into
`tables`, lets `probing` request assets and outbound links, and runs the `checks`.
"""
