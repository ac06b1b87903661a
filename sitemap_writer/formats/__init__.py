"""One module a format. Each turns entries into text, and none writes a file."""
