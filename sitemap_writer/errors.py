"""The exceptions that this library raises on purpose."""


class SitemapError(Exception):
    """Input that cannot be read or written. The message names the cause and the fix."""


class DeclinedError(SitemapError):
    """An opener chose not to ask for a file, which may well exist."""


class PartlyWrittenError(SitemapError):
    """Some of the published files were replaced, and then one could not be."""
