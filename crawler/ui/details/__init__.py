"""A URL's panel, and the findings."""
