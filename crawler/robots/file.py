"""Read the bytes of a robots.txt into numbered lines and groups of rules."""

import re
from dataclasses import dataclass, field

from crawler.robots.lines import RULE_KINDS, Line, LineKind, read_line
from crawler.robots.paths import pattern_of

MAX_BYTES = 500 * 1024
EVERY_AGENT = "*"

# RFC 9309 has no digits or dots in a name, but real crawlers do: MJ12bot, archive.org_bot.
_TOKEN = re.compile(r"\*(?![^ \t])|[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*")
_WIDE_START = re.compile(rb"\xff\xfe|\xfe\xff|.?\0", re.DOTALL)
_UTF8_MARK = re.compile(rb"\xef(?:\xbb\xbf?)?")  # Google skips one that is cut short, too
LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True, slots=True)
class PathRule:
    """An Allow or Disallow with a path. Rules that do the same are equal, wherever they stand."""

    allow: bool
    pattern: str  # normalised
    line: int = field(compare=False)
    text: str = field(compare=False)  # as written: "Disallow: /cart/"


@dataclass(frozen=True, slots=True)
class Agent:
    """A User-agent line."""

    token: str  # in lower case; empty when the line names nobody
    line: int


@dataclass(frozen=True, slots=True)
class Group:
    """A run of User-agent lines, and everything up to the next run."""

    agents: tuple[Agent, ...]
    rules: tuple[PathRule, ...]
    lines: tuple[Line, ...]

    @property
    def line(self) -> int:
        return self.agents[0].line


@dataclass(frozen=True, slots=True)
class RobotsFile:
    lines: tuple[Line, ...]
    groups: tuple[Group, ...]
    sitemaps: tuple[str, ...]  # as written
    encoding: str = "utf-8"
    truncated: bool = False  # whether lines past MAX_BYTES were left unread


def agent_token(value: str) -> str:
    """Return the crawler that a User-agent value names, as written: `Bot/1.2` names `Bot`."""
    token = _TOKEN.match(value)
    return token[0] if token else ""


def encoding_of(data: bytes) -> tuple[str, int]:
    """Return the codec, and the length of the byte order mark to skip.

    Crawlers match a rule's bytes, so no code page is guessed. UTF-16 and UTF-32 are read, so
    that a crawl respects what the owner meant.
    """
    if _WIDE_START.match(data):
        from sitemap_writer.reading.decoding import guess_encoding

        encoding = guess_encoding(data[:1024])
        if encoding in ("utf-16", "utf-32"):  # told by the mark
            encoding += "-le" if data[0] == 0xFF else "-be"
            return encoding, len("\ufeff".encode(encoding))
        if encoding.startswith("utf"):
            return encoding, 0
    mark = _UTF8_MARK.match(data)
    return "utf-8", mark.end() if mark else 0


def parse_robots(data: bytes) -> RobotsFile:
    """Read any bytes as a robots.txt. Never raises.

    A caller that caps its download should pass more than MAX_BYTES of a longer file, so that
    a line cut in two can be told from a whole one.
    """
    encoding, start = encoding_of(data)
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    texts = LINE_END.split(data[start:MAX_BYTES].decode(encoding, errors))
    truncated = len(data) > MAX_BYTES
    cut_short = truncated and data[MAX_BYTES] not in b"\r\n"
    # Half of "Disallow: /private/" could be "Disallow: /".
    if cut_short or not texts[-1]:
        texts.pop()
    lines = tuple(read_line(number, text) for number, text in enumerate(texts, 1))
    return from_lines(lines, encoding=encoding, truncated=truncated)


def from_lines(
    lines: tuple[Line, ...], *, encoding: str = "utf-8", truncated: bool = False
) -> RobotsFile:
    """Group lines: all of a file's, or a part that is to be judged on its own."""
    runs: list[list[Line]] = []
    naming = False
    for line in lines:
        if line.kind is LineKind.USER_AGENT and not naming:
            runs.append([])
            naming = True
        elif line.kind in RULE_KINDS:
            # Only a rule, even an empty one, ends the run of names (RFC 9309, section 2.2.4).
            naming = False
        if runs:
            runs[-1].append(line)
    sitemaps = tuple(line.value for line in lines if line.kind is LineKind.SITEMAP and line.value)
    return RobotsFile(lines, tuple(map(_group, runs)), sitemaps, encoding, truncated)


def _group(lines: list[Line]) -> Group:
    agents = tuple(
        Agent(agent_token(line.value).lower(), line.number)
        for line in lines
        if line.kind is LineKind.USER_AGENT
    )
    rules = tuple(
        PathRule(line.kind is LineKind.ALLOW, pattern_of(line.value), line.number, line.text)
        for line in lines
        if line.kind in RULE_KINDS and line.value
    )
    return Group(agents, rules, tuple(lines))
