"""What the audit reads from a page, as the workers pack it."""

from enum import StrEnum

from msgspec import Struct


class AssetKind(StrEnum):
    IMAGE = "image"
    SCRIPT = "script"
    STYLE = "style"


class Embed(Struct, frozen=True, array_like=True, gc=False):
    """An asset as one page uses it."""

    url: str
    kind: AssetKind
    alt: str | None = None  # None where the attribute is absent
    needs_alt: bool = False  # an <img> that says nothing of what it shows
    is_variant: bool = False  # one of several files for an image, and not the usual one


class Details(Struct, omit_defaults=True, gc=False):
    """What a page says of itself. Stored by name: add fields with defaults, and rename none.

    A field that one check needs is filled by a `@group.fact` function beside that check.
    """

    titles: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    h1s: tuple[str, ...] = ()
    h2s: tuple[str, ...] = ()
    language: str = ""
    hreflang: tuple[tuple[str, str], ...] = ()  # code and URL
    canonicals: tuple[str, ...] = ()  # those that count, from the head and the headers
    stray_canonicals: tuple[str, ...] = ()  # outside the head
    flawed_canonicals: dict[str, str] = {}  # each flaw, with the href that has it
    next_pages: tuple[str, ...] = ()  # by link elements
    previous_pages: tuple[str, ...] = ()
    search_fields: tuple[str, ...] = ()  # the path that a form asks, "?" and a text field's name
    sitemap_hreflang: tuple[tuple[str, str], ...] = ()  # in the sitemap that the site serves
    json_ld_errors: tuple[str, ...] = ()
    structured_data: tuple[str, ...] = ()  # the types of the outermost entities
    insecure: tuple[str, ...] = ()  # what an https page loads over http
    extracted: dict[str, str | int] = {}  # the columns of --extract
    rendering: tuple[tuple[str, str, str], ...] = ()  # aspect, raw value, rendered value
    has_open_graph: bool = False
    schema_types: tuple[str, ...] = ()  # of JSON-LD and microdata, at any depth
    schema_required: dict[str, str] = {}  # "Type: property" that is missing, and the syntax
    schema_recommended: dict[str, str] = {}
    schema_invalid: dict[str, str] = {}  # "Type: property", and what is wrong with its value
    unsized_images: dict[str, str] = {}  # a selector, and the first image that it stands for
    empty_alts: dict[str, str] = {}  # likewise
    long_alts: dict[str, str] = {}  # by the image's URL
    header_lacks: int = 0  # bits of `security.Lack`
    has_form: bool = False
    insecure_forms: dict[str, str] = {}  # the origin that they send to, and the fault
    faults: dict[str, str] = {}  # what each `@group.markup` check found, by its id
    crash: str = ""  # sitecomb's own fault, which kept it from reading the rest


class Anchors(Struct, frozen=True, array_like=True, gc=False):
    """A page's links, column by column: its anchors in order, then the others."""

    positions: list[int] = []  # of each target in the record's links, then its nofollow links
    texts: str = ""  # separated by NUL, and with the page's own whitespace
    rels: dict[int, str] = {}  # by the link's number
    fragments: list[tuple[int, str]] = []  # the position of a target, and a place on it
    fragment_links: list[int] = []  # the number of a link to each of those
    dead_fragment_texts: dict[str, str] = {}  # of the links to `PageFacts.dead_fragments`
    areas: bytes = b""  # an `Area` for each link
    empty: dict[int, str] = {}  # the markup of each link that has no text, by its number
    vague: list[int] = []  # the numbers of those whose text says nothing


class PageFacts(Struct, array_like=True, gc=False):
    """All that --audit keeps of a page. Stored by position: add fields only at the end."""

    details: Details
    anchors: Anchors = Anchors()
    embeds: list[Embed] = []
    places: str = ""  # the ids that a fragment can name, separated by NUL
    dead_fragments: list[str] = []  # places on the page itself that it links to, and lacks
    words: int | None = None
    text_hash: int | None = None
    sketch: bytes = b""  # for near duplicates
