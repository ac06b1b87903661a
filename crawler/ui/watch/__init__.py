"""Starting, watching and pausing a crawl."""
