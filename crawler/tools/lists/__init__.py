"""Publishing with no crawl: a sitemap from a list, and an index of sitemaps."""
