"""The latest crawl as tables for other tools."""
