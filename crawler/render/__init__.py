"""Running pages in Chromium, whose every request goes through our own fetchers."""
