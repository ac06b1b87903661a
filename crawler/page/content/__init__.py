"""What a page itself says: its main content, its own date, and whether it is fit to parse."""
