"""Reviewing and publishing a sitemap."""
