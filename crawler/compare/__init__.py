"""The latest crawl, set against another tool's table."""
