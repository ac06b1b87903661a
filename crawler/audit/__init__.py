"""What is wrong with a crawled site, and the tables that show it. All from the store."""
