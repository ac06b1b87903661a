"""The table of URLs, and its downloads."""
