"""What a page offers for the sitemap extensions. Stored as JSON: add fields, rename nothing."""

from msgspec import Struct


class VideoFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """A video as the page describes it, complete or not."""

    title: str = ""
    description: str = ""
    thumbnail: str = ""
    content: str = ""
    player: str = ""
    seconds: int | None = None
    published: int | None = None


class ArticleFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    published: int
    title: str = ""
    publication: str = ""
    language: str = ""


class ExtensionFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    alternates: tuple[tuple[str, str], ...] = ()  # sorted pairs of a code and a URL
    language: str = ""  # the page's own, kept only beside alternates
    images: tuple[str, ...] = ()
    videos: tuple[VideoFacts, ...] = ()
    article: ArticleFacts | None = None
