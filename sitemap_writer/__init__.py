"""Write, read and check sitemaps. Knows nothing of crawling."""
