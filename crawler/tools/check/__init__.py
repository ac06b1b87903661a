"""Checking anyone's sitemap."""
