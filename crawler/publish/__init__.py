"""From a finished crawl to published files, and telling those who need to know."""
