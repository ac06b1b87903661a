"""The latest crawl as tables for other tools, and set against another tool's table."""
