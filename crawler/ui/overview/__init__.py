"""The overview and the structure of a crawl."""
