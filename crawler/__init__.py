"""The crawler behind the `sitecomb` command. The command line is its stable interface."""

from crawler.version import VERSION as __version__  # noqa: N811

__all__ = ["__version__"]
