"""What running a page in a browser changed."""

from msgspec import Struct


class RenderFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    # Each is an aspect (such as "title"), its value in the raw HTML, and its rendered value.
    differences: tuple[tuple[str, str, str], ...] = ()
    has_fragment_routes: bool = False  # links such as /#/about, which are no URLs of their own
