"""The sites that are crawled, all served on loopback."""
