"""A site's settings, from the forms."""
