"""The one exception that this library raises on purpose."""


class SitemapError(Exception):
    """Input that cannot be read or written. The message names the cause and the fix."""
