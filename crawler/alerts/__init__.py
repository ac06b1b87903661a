"""Telling of what is newly wrong with a site, once, and again when it is over."""
