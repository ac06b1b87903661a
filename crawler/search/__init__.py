"""Asking the stored pages, with no second crawl: `search`, and `export pages --extract`."""
