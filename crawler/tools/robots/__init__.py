"""Checking, testing and making a robots.txt."""
