"""Plain data: the work that a worker is given, what it found, and the verdict on a URL.

`Facts` and its parts are stored as JSON in the state file. Add fields with defaults; never
rename or remove one.
"""

from enum import IntEnum, StrEnum
from typing import Any

from msgspec import Struct

DAY = 86_400
CLOCK_SKEW = 300  # seconds by which sound clocks may differ
MAX_REDIRECTS = 20
TEMPORARY_REDIRECTS = (302, 303, 307)
SCRIPT_REDIRECT = "JavaScript redirect"
# Raise it with a release that lists other URLs, so that the guard takes that for no accident.
RULES_VERSION = 1


class Verdict(StrEnum):
    LISTED = "listed"
    EXTERNAL = "external"
    BLOCKED = "blocked_by_robots"
    REDIRECTED = "redirected"
    CLIENT_ERROR = "client_error"
    SERVER_ERROR = "server_error"
    NO_RESPONSE = "no_response"
    NOT_A_PAGE = "not_a_page"
    NOINDEX = "noindex"
    CANONICALISED = "canonicalised"
    DUPLICATE = "duplicate"
    EXCLUDED = "excluded"
    TRAP = "trap"
    SOFT_404 = "soft_404"
    QUEUED = "queued"  # only in the exports and the report of an unfinished crawl


VERDICT_LABELS = {
    Verdict.LISTED: "Listed",
    Verdict.EXTERNAL: "External",
    Verdict.BLOCKED: "Blocked by robots.txt",
    Verdict.REDIRECTED: "Redirected",
    Verdict.CLIENT_ERROR: "Client Error",
    Verdict.SERVER_ERROR: "Server Error",
    Verdict.NO_RESPONSE: "No Response",
    Verdict.NOT_A_PAGE: "Not a page",
    Verdict.NOINDEX: "noindex",
    Verdict.CANONICALISED: "Canonicalised",
    Verdict.DUPLICATE: "Duplicate",
    Verdict.EXCLUDED: "Excluded",
    Verdict.TRAP: "Trap",
    Verdict.SOFT_404: "Soft 404",
    Verdict.QUEUED: "Queued",
}


class Rule(StrEnum):
    """Which rule gave a verdict, where the verdict alone does not say."""

    NONE = ""
    GRACE = "grace"
    OTHER_SCHEME = "other_scheme"
    PATTERN = "pattern"
    NOT_INCLUDED = "not_included"
    OMITTED = "omitted"
    ACTION = "action"
    NOFOLLOW = "nofollow"
    UNLINKED = "unlinked"
    STRIPPED = "stripped"
    TYPES = "types"
    MAX_DEPTH = "max_depth"
    MAX_URLS = "max_urls"
    BUDGET = "budget"
    URL_LENGTH = "url_length"
    REDIRECT_LIMIT = "redirect_limit"
    HEADER = "header"
    TAG = "tag"
    VOID_CANONICAL = "void_canonical"
    CLEAN_PARAM = "clean_param"
    OWNERSHIP = "ownership_file"
    # Why no usable response came.
    DNS = "dns"
    TLS = "tls"
    REFUSED = "refused"
    PROXY = "proxy"
    PRIVATE = "private_address"
    TIMEOUT = "timeout"
    DROPPED = "dropped"
    MALFORMED = "malformed"
    TOO_LARGE = "too_large"
    CHALLENGE = "challenge"
    ERROR_PAGE = "error_page"
    CRASH = "crash"
    RENDER = "render"


class Ruling(Struct, frozen=True, gc=False):
    """A verdict with its evidence, and the URL that it points to, if any."""

    verdict: Verdict
    evidence: str = ""
    rule: Rule = Rule.NONE
    target: str = ""


class Seed(IntEnum):
    """How a URL entered the crawl without a link. A higher value is more the user's own."""

    IMPORTED = -2  # only imported files name it: fetched to learn its state, and never listed
    FORMER = -1  # published before and no longer linked: fetched only to learn why
    NONE = 0
    FILE = 1  # lies in the crawled folder
    SITEMAP = 2
    USER = 3
    START = 4


class Severity(StrEnum):
    """How grave a finding is, in the audit or in robots.txt. The gravest comes first."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    LEARNED = "learned"  # no change, but the first comparable look at a published page


CHANGES = (ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.CHANGED)


class DateSource(StrEnum):
    DECLARED = "declared"  # in the page's structured data
    HEADER = "header"
    EDIT = "edit"  # the time of the run that saw it
    NEW = "new"  # likewise
    SITEMAP = "sitemap"  # another tool's, which was taken over
    CLOCK = "clock"  # the time of the run that found the date to lie in the future


class Dating(Struct, frozen=True, gc=False):
    """What is remembered of a published page, to tell when it next changes."""

    digest: int | None
    recipe: int | None  # digests of different recipes cannot be compared
    lastmod: int | None
    header_date: int | None
    source: str | None = None  # None for a date that was taken over from a published file
    edit: str | None = None  # JSON: the words lost and gained when the date last moved


class Failure(Struct, frozen=True, array_like=True, gc=False):
    """Why a request gave nothing that can be judged."""

    rule: Rule
    detail: str


class Directive(Struct, frozen=True, array_like=True, gc=False):
    """A robots meta tag or an X-Robots-Tag header, as written."""

    name: str  # the meta tag's name in lower case; empty for a header
    value: str


class Pointer(Struct, frozen=True, array_like=True, gc=False):
    """A URL that a response names, and where it does so."""

    url: str
    source: str


class RenderFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """What running a page in a browser changed."""

    # Each is an aspect (such as "title"), its value in the raw HTML, and its rendered value.
    differences: tuple[tuple[str, str, str], ...] = ()
    has_fragment_routes: bool = False  # links such as /#/about, which are no URLs of their own


class Facts(Struct, omit_defaults=True, gc=False):
    """What a response said, before any judgement. Times are seconds since the epoch."""

    content_type: str = ""
    size: int = 0
    title: str = ""
    directives: tuple[Directive, ...] = ()
    canonicals: tuple[Pointer, ...] = ()
    redirect: Pointer | None = None
    sitemap: str = ""  # named by <link rel="sitemap">
    sets_cookie: bool = False
    says_not_found: bool = False
    signature: int | None = None  # to compare with the site's "not found" page, if it has one
    is_ownership_file: bool = False
    notice_hash: int = 0  # of a short page with no menu, blind to times and tokens
    media_hash: int = 0  # of what a page with little text shows by other means than <img src>
    language_twins: tuple[str, ...] = ()  # its hreflang versions under the same path
    body_hash: int = 0
    headers_hash: int = 0  # of those that bear on these facts, but for the validators
    declared_date: int | None = None
    header_date: int | None = None  # Last-Modified, unless it merely tells the time
    etag: str = ""
    last_modified: str = ""
    is_app_shell: bool = False  # empty until its scripts have run
    extensions: dict[str, Any] | None = None  # opened only by the sitemap extensions
    rendering: RenderFacts | None = None  # set if the page was run in a browser


class Job(Struct, frozen=True, array_like=True, gc=False):
    """One URL to visit, with the validators of the copy that the store holds."""

    ticket: int
    url: str
    etag: str = ""
    last_modified: str = ""
    answer: tuple[int, int] | None = None  # the hashes of that copy's body and headers
    digest: int = 0  # of its text
    wants_outline: bool = True  # if the text differs
    via: str = ""  # where the redirects begin that lead here, and whose cookies it may need
    allowance: int = 0  # under --budget, the most requests that it may make


class Record(Struct, frozen=True, array_like=True, gc=False):
    """The outcome of a job. It never holds an exception, and a body only under --keep-html."""

    ticket: int
    status: int = 0
    seconds: float = 0.0
    facts: Facts | None = None  # None after most 304s, and after a failure but for an error screen
    digest: int = 0  # of the page's text
    links: tuple[str, ...] = ()
    nofollow_links: tuple[str, ...] = ()
    audit: bytes | None = None  # packed by the worker, and opened only by the audit
    failure: Failure | None = None
    retry_after: float | None = None
    respelled: str = ""  # the spelling of the same URL that the server insisted on
    text: bytes | None = None  # packed; None if the store has it
    is_unchanged: bool = False  # the stored answer came again, so `facts` are only its headers'
    needed_start_cookies: bool = False
    requests: int = 0  # of the job's allowance
    html: bytes | None = None  # packed
