"""XML sitemaps, indexes and feeds."""
