"""What a page offers for the sitemap extensions."""

from msgspec import Struct


class ExtensionFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    alternates: tuple[tuple[str, str], ...] = ()
