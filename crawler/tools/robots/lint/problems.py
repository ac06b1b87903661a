"""Every problem that the lint knows: its stable code, how grave it is, its effect and its fix."""

from dataclasses import dataclass
from enum import Enum, unique

from crawler.model import Severity
from crawler.robots.lines import printable

_QUOTE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class RobotsFinding:
    """One `Problem` where it occurs. Its text is safe to print."""

    code: str
    severity: Severity
    line: int | None  # None when it concerns the whole file
    message: str
    effect: str
    fix: str


def quoted(text: str) -> str:
    """Return text from the site as it may stand in a message: short, and safe to print."""
    ellipsis = "…" if len(text) > _QUOTE_LENGTH else ""
    return f'"{printable(text[:_QUOTE_LENGTH])}{ellipsis}"'


@unique
class Problem(Enum):
    """A kind of finding. Its code is its name in lower case, with dashes."""

    # How the file is served and saved
    FILE_UNREACHABLE = (
        Severity.ERROR,
        "Crawlers take this as a ban on the whole site.",
        "Make the server answer 200 with the file, or 404 if there is none.",
    )
    FILE_MISSING = (
        Severity.NOTE,
        "Every crawler may fetch everything, and none is told of a sitemap.",
        "If that is not what you want, serve a file at /robots.txt with status 200.",
    )
    FILE_OUTSIDE_ROOT = (
        Severity.ERROR,
        "Crawlers ask only for /robots.txt, so none of these rules applies.",
        "Move the file to the root of the host, and name it robots.txt in lower case.",
    )
    FILE_NAME = (
        Severity.NOTE,
        "Crawlers ask only for /robots.txt.",
        "Deploy the file as robots.txt, in lower case, at the root of the host.",
    )
    FILE_TOO_LARGE = (
        Severity.ERROR,
        "Everything past the first 500 KiB is ignored.",
        "Replace lists of single URLs with rules for folders, or with wildcards.",
    )
    FILE_ENCODING = (
        Severity.ERROR,
        "Search engines read the file as UTF-8, and find no rules in it.",
        "Save the file as UTF-8.",
    )
    FILE_NOT_TEXT = (
        Severity.ERROR,
        "Crawlers cannot make out the rules in it.",
        "Save the file as plain text in UTF-8.",
    )
    FILE_IS_HTML = (
        Severity.WARNING,
        "Crawlers skip the markup and obey only the lines that happen to be valid.",
        "Serve a plain text file, or 404 if there is none.",
    )
    CONTENT_TYPE = (
        Severity.WARNING,
        "Some crawlers may disregard the file.",
        "Serve it as text/plain.",
    )

    # Single lines
    LINE_NOT_UNDERSTOOD = (
        Severity.WARNING,
        "Crawlers skip the line.",
        'Write it as "Name: value", turn it into a comment with #, or delete it.',
    )
    RULE_NOT_UNDERSTOOD = (
        Severity.ERROR,
        "Crawlers skip the line, so it does not do what it says.",
        'Retype it as "User-agent: name", "Disallow: /path" or "Allow: /path".',
    )
    DIRECTIVE_MISSPELT = (
        Severity.WARNING,
        "Some crawlers forgive this, and others skip the line.",
        "Correct the spelling.",
    )
    DIRECTIVE_UNSUPPORTED = (
        Severity.ERROR,
        "Search engines ignore it in robots.txt, so the pages can still be indexed and followed.",
        "Use a robots meta tag or an X-Robots-Tag header, and leave those pages crawlable.",
    )
    DIRECTIVE_NONSTANDARD = (
        Severity.NOTE,
        "Google and most other crawlers skip the line.",
        "Keep it only if a crawler that you care about reads it.",
    )
    CRAWL_DELAY = (
        Severity.NOTE,
        "Google ignores it; crawlers that obey it may take long to get through a large site.",
        "Keep it only if the server needs it. Google slows down when it is answered 429 or 503.",
    )
    CRAWL_DELAY_INVALID = (
        Severity.WARNING,
        "Crawlers may ignore it.",
        'Give a number of seconds, a day at most, below a User-agent line: "Crawl-delay: 2".',
    )
    AGENT_INVALID = (
        Severity.ERROR,
        "The rules below do not reach every crawler that they were meant for.",
        'Give each crawler a line with its bare name: "User-agent: Googlebot".',
    )
    AGENT_EXTRA_TEXT = (
        Severity.WARNING,
        "Google ignores the rest of the line, and other crawlers may not recognise themselves.",
        "Write the crawler's bare name.",
    )
    RULE_OUTSIDE_GROUP = (
        Severity.ERROR,
        "It applies to no crawler.",
        'Put "User-agent: *" above it.',
    )
    PATH_NO_SLASH = (
        Severity.ERROR,
        "Every path starts with a slash, so the rule matches nothing.",
        "Start the path with / or *.",
    )
    PATH_IS_URL = (
        Severity.ERROR,
        "Rules are compared with the path alone, so this one matches nothing.",
        "Leave out the scheme and the host.",
    )
    PATH_EXTRA_TEXT = (
        Severity.ERROR,
        "All of it is taken as one path, which no URL has.",
        "Give each rule a line of its own, with one path and nothing else.",
    )
    PATH_CUT_AT_HASH = (
        Severity.ERROR,
        "A # starts a comment, so the rule covers every URL that starts with what is left.",
        "Crawlers never see fragments: delete the rule, or put a space before a real comment.",
    )
    PATH_ENCODING = (
        Severity.ERROR,
        "The rule misses the URLs that it was meant for.",
        "Retype the path and save the file as UTF-8, or write the character as %XX.",
    )
    PATH_LITERAL = (
        Severity.WARNING,
        "The rule matches only URLs that really hold that.",
        "Remove it or, if it is meant, write a space as %20 and a dollar sign as %24.",
    )

    # Groups and their rules
    SITE_BLOCKED = (
        Severity.ERROR,
        "The site's pages cannot be crawled, and fade from search results.",
        'Unless this is a staging copy, delete the rule or leave it empty: "Disallow:".',
    )
    SEARCH_LIMITED = (
        Severity.WARNING,
        "What they cannot crawl fades from their search results.",
        "If that is not meant, delete the rule or narrow its path.",
    )
    GROUP_LOSES_RULES = (
        Severity.WARNING,
        "A named group replaces the * group, so those URLs are open to it.",
        "Repeat the * rules in this group, or delete the group.",
    )
    GROUP_REPEATED = (
        Severity.NOTE,
        "That is legal and the groups are merged, though some old crawlers read only the first.",
        "Join the groups, so that the file reads as it works.",
    )
    GROUP_RUNS_ON = (
        Severity.WARNING,
        "Only Allow or Disallow ends a list of names, so both get the rules that follow.",
        'If they are meant to differ, end the first group with an empty "Disallow:".',
    )
    RULE_OVERRIDDEN = (
        Severity.ERROR,
        "The longest rule wins, and Allow wins a tie, so this rule never applies.",
        "Delete one of the two, or make the one that should win the longer.",
    )
    RULE_REDUNDANT = (Severity.NOTE, "The rule changes nothing.", "Delete it.")
    CHECK_INCOMPLETE = (
        Severity.WARNING,
        "Problems between the rules of the remaining groups are not reported.",
        "Use fewer groups: one group can name many crawlers.",
    )

    # Sitemaps
    SITEMAP_MISSING = (
        Severity.WARNING,
        "Search engines find the sitemap only if you submit it to each of them.",
        'Add a line such as "Sitemap: https://example.com/sitemap.xml".',
    )
    SITEMAP_NOT_ABSOLUTE = (
        Severity.WARNING,
        "Search engines ignore the line.",
        "Give one whole address, with its scheme and host.",
    )
    SITEMAP_BROKEN = (
        Severity.WARNING,
        "Search engines get no URLs from it.",
        "Publish a sitemap at this address, or correct the line.",
    )
    SITEMAP_BLOCKED = (
        Severity.WARNING,
        "Google obeys robots.txt when it fetches sitemaps, so it will not read this one.",
        "Add an Allow rule for the sitemap's path.",
    )

    # Terms of use, and Cloudflare's managed block
    SIGNAL_INVALID = (
        Severity.WARNING,
        "That part states nothing.",
        'Below a User-agent line, write pairs: "Content-Signal: search=yes, ai-train=no".',
    )
    SIGNAL_UNKNOWN = (
        Severity.NOTE,
        "Crawlers that do not know the key skip it.",
        "Check the spelling: the known keys are search, ai-input, ai-train and use.",
    )
    SIGNAL_CONFLICT = (
        Severity.WARNING,
        "A crawler is free to pick either.",
        "State each key once for each crawler.",
    )
    LICENSE_INVALID = (
        Severity.WARNING,
        "Crawlers cannot find the licence terms.",
        'Give the whole address of the RSL file: "License: https://example.com/license.xml".',
    )
    CLOUDFLARE_OVERRIDES_SITE = (
        Severity.ERROR,
        "Both parts are merged into one set of rules, and the site's own rule loses.",
        "Switch off the managed robots.txt in Cloudflare's dashboard, or change the site's rule.",
    )
    CLOUDFLARE_CONFLICT = (
        Severity.WARNING,
        "The file says two things, and crawlers that do not merge groups obey only Cloudflare's.",
        "Make the site's own lines agree with the managed robots.txt, or switch that off.",
    )

    # Against the URLs of a crawl
    RULE_MISSES_BY_CASE = (
        Severity.WARNING,
        "Paths are case-sensitive, so the rule does not apply to them.",
        "Add a rule with the spelling that the site uses.",
    )
    ASSETS_BLOCKED = (
        Severity.WARNING,
        "Search engines cannot render the pages that need them.",
        "Add Allow rules for these files, or narrow the rule.",
    )
    DRAFT_BLOCKS = (
        Severity.WARNING,
        "Once this file is deployed, they are no longer crawled.",
        "If that is not meant, narrow the rule before you deploy.",
    )
    DRAFT_FREES = (
        Severity.NOTE,
        "Once this file is deployed, they can be crawled.",
        "If that is not meant, keep the rules that block them now.",
    )

    def __init__(self, severity: Severity, effect: str, fix: str) -> None:
        self.code = self.name.lower().replace("_", "-")
        self.severity = severity
        self.effect = effect
        self.fix = fix

    def at(self, line: int | None, message: str, *, fix: str | None = None) -> RobotsFinding:
        return RobotsFinding(self.code, self.severity, line, message, self.effect, fix or self.fix)
