"""Structured data: the entities of a page, and what Google asks of them."""
