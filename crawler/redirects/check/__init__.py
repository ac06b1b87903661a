"""Proving redirects: each old URL is followed to its end, and gets one result."""
