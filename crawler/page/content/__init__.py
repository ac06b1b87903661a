"""What a page says: its text, and what the markup tells of each part of it."""
