"""Redirects of a migration: reading a map of them, proving them, and proposing missing ones."""
