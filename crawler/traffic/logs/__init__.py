"""The visits of search engines' bots, from access logs. No visitor's address is kept."""
