"""What needs no crawl of its own: lists, and checking sitemaps and robots.txt."""
