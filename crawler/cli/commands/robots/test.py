"""Say whether a crawler may fetch each URL, and which line decides."""

import argparse
import logging
import os
from collections.abc import Iterator

from msgspec import Struct

from crawler.cli.commands.robots.source import add_source, crawler_name
from crawler.cli.flags import add_json, add_settings
from crawler.cli.logins import settings_with_logins
from crawler.cli.terminal import plain, print_json, styled
from crawler.cli.text import heading, wrapped
from crawler.errors import Exit, SitecombError, UsageError
from crawler.net.lists import STANDARD_INPUT, is_url, locate, names_file, read_list
from crawler.robots.policy import Policy
from crawler.robots.status import Availability, availability
from crawler.settings.all import Settings
from crawler.settings.crawl import Network, Start
from crawler.tools.robots.lint.serving import foreign_format, html_start
from crawler.tools.robots.source import NamedRobots, load_robots
from crawler.urls.identity import typed_url
from crawler.urls.site import is_same_site
from sitemap_writer.hosts import starts_with_host

log = logging.getLogger(__name__)

# A local file belongs to no site, but a path needs one to be resolved.
_NO_SITE = "https://site.invalid"
_VERDICTS = {True: ("allowed", "green"), False: ("blocked", "red"), None: ("skipped", "yellow")}
_STAND_INS = {
    Availability.MISSING: "There is no robots.txt (HTTP {}), so everything is allowed.",
    Availability.UNREACHABLE: "robots.txt answers HTTP {}, which forbids everything.",
}


class UrlAccess(Struct):
    url: str
    allowed: bool | None  # None for a URL on another site, which this file does not govern
    rule: str | None = None
    line: int | None = None
    group: str | None = None
    group_line: int | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s SOURCE URL ... [options]"
    add_source(parser, "The crawler to answer for.")
    parser.add_argument(
        "urls",
        nargs="*",
        default=[],
        metavar="URL",
        help="A URL, a path such as /cart/, a file that lists URLs, or - for standard input.",
    )
    parser.add_argument(
        "--urls-from",
        action="append",
        default=[],
        metavar="LIST",
        help="Test the URLs in this list or sitemap, which may be at an address. Repeatable.",
    )
    add_json(parser)
    add_settings(parser, Start, only=["column", "encoding"])
    add_settings(parser, Network)


def run(arguments: argparse.Namespace) -> int:
    settings = settings_with_logins(arguments, arguments.source, *arguments.urls_from)
    agent = crawler_name(arguments.agent)
    if not arguments.urls and not arguments.urls_from:
        raise UsageError("Name a URL to test, as in: sitecomb robots test example.com /cart/")
    if [arguments.source, *arguments.urls, *arguments.urls_from].count(STANDARD_INPUT) > 1:
        raise UsageError("Standard input can be read only once. Give one of them as a file.")
    robots = load_robots(arguments.source, settings)
    policy, state = _policy(robots, agent), availability(robots.context.status)
    urls = dict.fromkeys(_urls(arguments, robots, settings))
    answers = [_answer(url, robots, policy) for url in urls]
    if not answers:
        raise UsageError("The list holds no URLs to test. Check the file.")
    if arguments.json:
        about = {"source": robots.name, "agent": agent, "availability": state}
        print_json({**about, "results": answers})
    else:
        print("\n".join(_lines(robots, agent, answers)))
    return Exit.DONE


def _policy(robots: NamedRobots, agent: str) -> Policy:
    if robots.failure:
        raise SitecombError(robots.failure)
    file = robots.in_force()
    if robots.site is None and (kind := foreign_format(robots.data)):
        raise UsageError(f"{robots.name} is {kind}. Save it as plain text.")
    if html_start(file) or file.encoding != "utf-8":
        log.warning("Crawlers may not read this file as meant. `sitecomb robots check` says why.")
    return Policy(file, agent)


def _urls(arguments: argparse.Namespace, robots: NamedRobots, settings: Settings) -> Iterator[str]:
    base = robots.site.base if robots.site else f"{_NO_SITE}/"

    def listed(source: str) -> Iterator[str]:
        rows = read_list(locate(source), settings, robots.site, base=base)
        return (row.url for row in rows)

    for given in arguments.urls:
        is_bare_name = "/" not in given and names_file(given) and not given.endswith("html")
        if given == STANDARD_INPUT or is_bare_name or os.path.isfile(given):  # noqa: PTH113
            yield from listed(given)
            continue
        url = typed_url(given, None if starts_with_host(given) else base)
        if not url or not is_url(url):
            raise UsageError(f"{given!r} is neither a web address nor a path such as /cart/.")
        yield url
    for source in arguments.urls_from:
        yield from listed(source)


def _answer(url: str, robots: NamedRobots, policy: Policy) -> UrlAccess:
    if robots.site and not is_same_site(url, robots.site.base):
        return UrlAccess(url, None)
    decision = policy.decide(url)
    answer = UrlAccess(url.removeprefix(_NO_SITE), decision.allowed)
    if availability(robots.context.status) is Availability.RULES:
        if rule := decision.rule:
            answer.rule, answer.line = rule.text, rule.line
        if group := decision.group:
            answer.group, answer.group_line = group.token, group.line
    return answer


def _lines(robots: NamedRobots, agent: str, answers: list[UrlAccess]) -> Iterator[str]:
    yield heading(robots.name, f"for {agent}")
    status = robots.context.status
    if stand_in := _STAND_INS.get(availability(status)):
        yield wrapped(stand_in.format(status))
    yield ""
    for answer in answers:
        yield f"{styled(*_VERDICTS[answer.allowed])}  {plain(answer.url)}"
        if answer.allowed is None or not stand_in:
            yield styled(wrapped(_reason(answer), 9), "dim")
    if len(answers) > 1:
        verdicts = [answer.allowed for answer in answers]
        yield ""
        yield f"{verdicts.count(True):,} allowed, {verdicts.count(False):,} blocked."


def _reason(answer: UrlAccess) -> str:
    if answer.allowed is None:
        return "on another site, which has a robots.txt of its own"
    if answer.group is None:
        return "no group applies to this crawler"
    group = f"the group for {answer.group}, line {answer.group_line}"
    if answer.rule is None:
        return f"no rule matches ({group})"
    return f"line {answer.line}: {answer.rule}  ({group})"
