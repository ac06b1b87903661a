"""The crawlers under test: how each is installed and run, and which URLs it found."""
