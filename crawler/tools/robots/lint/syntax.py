"""Problems that show in a single line."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from crawler.robots.agents.directory import directory
from crawler.robots.file import RobotsFile, agent_token
from crawler.robots.lines import RULE_KINDS, Line, LineKind
from crawler.robots.paths import path_of
from crawler.robots.policy import read_delay
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted
from crawler.tools.robots.lint.serving import html_start

_GROUP_KINDS = (LineKind.USER_AGENT, *RULE_KINDS)
_DIRECTIVES = (
    *_GROUP_KINDS,
    LineKind.SITEMAP,
    LineKind.CRAWL_DELAY,
    LineKind.CONTENT_SIGNAL,
    LineKind.LICENSE,
)
_UNSUPPORTED = ("noindex", "no-index", "nofollow", "noarchive", "nosnippet")
_NONSTANDARD = {
    "clean-param": "tells Yandex which query parameters to disregard",
    "content-usage": "states how content may be used, in the words of an IETF draft",
    "host": "once told Yandex which mirror to prefer",
    "request-rate": "asks for a limit on the rate of requests",
    "schemamap": "points to the site's structured data, as Yoast SEO writes it",
    "visit-time": "asks for visits at certain hours",
}
_RULE_INSIDE = re.compile(r"(?:disallow|allow)\W{0,3}[/*]|user.agent\s?[:：=]", re.IGNORECASE)
_SEVERAL_THINGS = re.compile(r"[ \t](?:/|(?:dis)?allow:|user-agent:|sitemap:)|</?[a-z]+ ?/?>", re.I)
# Ranges, alternatives and escapes. Plain brackets are real: filter[size]=9.
_REGEX = re.compile(r"\[\^?(?:a-[fz]|A-[FZ]|[01]-9)[^][]*\]|\([^()|]*\|[^()]*\)|\\[.?dw/]")
_SEVERAL_AGENTS = re.compile(r"[,;|]|allow\s?:|user-agent\s?:", re.IGNORECASE)


def check_lines(file: RobotsFile) -> Iterator[RobotsFinding]:
    first_group = file.groups[0].line if file.groups else len(file.lines) + 1
    markup_from = html_start(file) or len(file.lines) + 1
    for line in file.lines:
        grouped = line.number > first_group
        if line.kind in _DIRECTIVES:
            yield from _check_spelling(line)
        if line.kind in (LineKind.OTHER, LineKind.INVALID):
            yield from _check_skipped(line, in_markup=line.number >= markup_from)
        elif line.kind is LineKind.USER_AGENT:
            yield from _check_agent(line)
        elif line.kind is LineKind.CRAWL_DELAY:
            yield _check_delay(line, grouped=grouped)
        elif line.kind in RULE_KINDS and line.value:
            if not grouped:
                message = f"{quoted(line.text)} stands before any User-agent line."
                yield Problem.RULE_OUTSIDE_GROUP.at(line.number, message)
            yield from _check_path(line)


def _check_spelling(line: Line) -> Iterator[RobotsFinding]:
    fix = f"Write {quoted(f'{line.kind.capitalize()}: {line.value}')}."
    if line.name.lower() != line.kind:
        yield Problem.DIRECTIVE_MISSPELT.at(
            line.number, f"{quoted(line.name)} is misspelt.", fix=fix
        )
    elif not line.has_colon:
        message = f"{quoted(line.text)} has no colon."
        yield Problem.DIRECTIVE_MISSPELT.at(line.number, message, fix=fix)


def _check_skipped(line: Line, *, in_markup: bool) -> Iterator[RobotsFinding]:
    name, text = line.name.lower(), quoted(line.text)
    unread = f"{text} is not a directive{_hidden_character(line.text, ': it holds ')}."
    if name in _UNSUPPORTED:
        yield Problem.DIRECTIVE_UNSUPPORTED.at(line.number, f"{text} is not a robots.txt rule.")
    elif name in _NONSTANDARD:
        yield Problem.DIRECTIVE_NONSTANDARD.at(line.number, f"{text} {_NONSTANDARD[name]}.")
    elif in_markup:
        if _RULE_INSIDE.search(line.text):
            yield Problem.RULE_NOT_UNDERSTOOD.at(line.number, unread)
    elif meant := _nearest_directive(name[:20]):
        grave = meant in _GROUP_KINDS
        problem = Problem.RULE_NOT_UNDERSTOOD if grave else Problem.LINE_NOT_UNDERSTOOD
        fix = f"Write {quoted(f'{meant.capitalize()}: {line.value}')}."
        yield problem.at(line.number, unread, fix=fix)
    elif _RULE_INSIDE.search(line.text) or re.match(r"/\w", line.text):
        yield Problem.RULE_NOT_UNDERSTOOD.at(line.number, unread)
    else:
        yield Problem.LINE_NOT_UNDERSTOOD.at(line.number, unread)


@lru_cache(maxsize=256)
def _nearest_directive(name: str) -> str | None:
    names = [kind.value for kind in _DIRECTIVES]
    return next(iter(get_close_matches(name, names, n=1, cutoff=0.75)), None)


def _hidden_character(text: str, lead: str = "") -> str:
    """Name the first character that cannot be seen, as text pasted from a web page often has."""
    hidden = next((each for each in text if not each.isprintable() and each != "\t"), None)
    return f"{lead}the invisible character U+{ord(hidden):04X}" if hidden else ""


def _check_agent(line: Line) -> Iterator[RobotsFinding]:
    token = agent_token(line.value)
    rest = line.value[len(token) :]
    if not token:
        hidden = _hidden_character(line.value, ": it holds ")
        yield Problem.AGENT_INVALID.at(line.number, f"{quoted(line.text)} names nobody{hidden}.")
    elif rest:
        words = set(re.findall(r"[\w-]+", rest.lower())) - {token.lower()}
        names_more = any(crawler.token.lower() in words for crawler in directory().crawlers)
        # What follows a slash or stands in brackets is a version or a remark.
        lists_more = _SEVERAL_AGENTS.search(re.split(r"[(/]", rest)[0])
        problem = Problem.AGENT_INVALID if names_more or lists_more else Problem.AGENT_EXTRA_TEXT
        yield problem.at(line.number, f"{quoted(line.text)} names only {quoted(token)}.")


def _check_delay(line: Line, *, grouped: bool) -> RobotsFinding:
    text = quoted(line.text)
    if read_delay(line.value) is None:
        return Problem.CRAWL_DELAY_INVALID.at(line.number, f"{text} is not a usable delay.")
    if not grouped:
        message = f"{text} stands before any User-agent line."
        return Problem.CRAWL_DELAY_INVALID.at(line.number, message)
    return Problem.CRAWL_DELAY.at(line.number, f"{text} asks for a pause between requests.")


def _check_path(line: Line) -> Iterator[RobotsFinding]:
    number, value, text = line.number, line.value, quoted(line.text)

    def write(path: str) -> str:
        return f"Write {quoted(f'{line.kind.capitalize()}: {path}')}."

    if not line.is_utf8:
        yield Problem.PATH_ENCODING.at(number, f"{text} holds bytes that are not UTF-8.")
    elif hidden := _hidden_character(value):
        yield Problem.PATH_ENCODING.at(number, f"{text} holds {hidden}.")
    elif value.lower().startswith(("http://", "https://")):
        path = "/" + "".join(value.split("/", 3)[3:])
        yield Problem.PATH_IS_URL.at(number, f"{text} gives a whole address.", fix=write(path))
    elif not value.startswith(("/", "*")):
        # A quote, a dot or a backslash in front calls for more than an added slash.
        fix = write(path_of(value)) if re.fullmatch(r"[A-Za-z0-9_?][\w/?=.-]*", value) else None
        yield Problem.PATH_NO_SLASH.at(number, f"{text} has no leading slash.", fix=fix)
    elif _SEVERAL_THINGS.search(value):
        yield Problem.PATH_EXTRA_TEXT.at(number, f"{text} holds more than a path.")
    elif line.cut_at_hash:
        yield Problem.PATH_CUT_AT_HASH.at(number, f"The rule ends at its #, and reads {text}.")
    elif regex := _REGEX.search(value):
        message = f"In {text}, {quoted(regex[0])} is plain text, not a regular expression."
        fix = "Only * and a final $ are special. Write a rule for each case."
        yield Problem.PATH_LITERAL.at(number, message, fix=fix)
    elif "$" in value[:-1]:
        yield Problem.PATH_LITERAL.at(number, f"{text} has a $ that is not at the end.")
    elif " " in value or "\t" in value:
        yield Problem.PATH_LITERAL.at(number, f"{text} has a space in its path.")
