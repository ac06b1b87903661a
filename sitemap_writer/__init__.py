"""Write, read and check sitemaps. Knows nothing of crawling."""

from importlib import import_module

# Importing `typing` for this name alone would take longer than the rest of this module.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from sitemap_writer.entries import Alternate, Entry, News, Video
    from sitemap_writer.errors import SitemapError
    from sitemap_writer.layout import Layout, Section
    from sitemap_writer.writing.publication import Publication, Staged
    from sitemap_writer.writing.workspace import SitemapFile
    from sitemap_writer.writing.writer import stage, write, write_index

__all__ = [
    "Alternate",
    "Entry",
    "Layout",
    "News",
    "Publication",
    "Section",
    "SitemapError",
    "SitemapFile",
    "Staged",
    "Video",
    "stage",
    "write",
    "write_index",
]

# Each name is loaded on first use: `--help` and the workers import parts of this package, and
# would start later if that loaded the writer.
_HOMES = {
    "entries": ("Alternate", "Entry", "News", "Video"),
    "errors": ("SitemapError",),
    "layout": ("Layout", "Section"),
    "writing.publication": ("Publication", "Staged"),
    "writing.workspace": ("SitemapFile",),
    "writing.writer": ("stage", "write", "write_index"),
}

if not TYPE_CHECKING:  # Hidden, so that a type checker still reports a misspelt name.

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
