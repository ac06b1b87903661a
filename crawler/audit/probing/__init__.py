"""Requesting assets and outbound links, to learn only how they answer."""
