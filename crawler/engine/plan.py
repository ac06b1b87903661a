"""Checking the settings and reading the files they name, so that bad input fails before a crawl."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from crawler.engine.admission import UserPatterns
from crawler.engine.exclusions import read_exclusions
from crawler.engine.features import Features
from crawler.engine.resume import EMPTY_SEEDS
from crawler.errors import UsageError
from crawler.net.lists import STANDARD_INPUT, is_url, read_list
from crawler.net.logins import user_info
from crawler.page.content.nodes import check_selector
from crawler.settings.address import first_address, seed_url
from crawler.settings.all import Settings
from crawler.settings.crawl import ACTION_LINKS
from crawler.settings.declare import settings_of
from crawler.settings.files import read_bytes
from crawler.store.database import require_sqlite
from crawler.store.fingerprints import Labelled, setting_hash
from crawler.urls.identity import Cleaner
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site
from crawler.version import VERSION

log = logging.getLogger(__name__)

_LIST_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".xml", ".gz")
# Stands for the built-in list of any release: one that grows is no change of the user's.
_BUILT_IN_ACTIONS_HASH = "6317d6c82649"


@dataclass(frozen=True)
class Plan:
    """All that a crawl is given, checked and with its files read, before the site is asked."""

    settings: Settings
    features: Features
    site: Site  # as given; its redirects may still move it
    start: str
    seeds: tuple[str, ...]
    patterns: UserPatterns
    robots_txt: bytes | None  # replaces the site's own
    shape: dict[str, str]  # a hash for each setting that decides what a crawl finds
    revises: bool = False  # a crawl that has ended is taken over, like an unfinished one


def make_plan(settings: Settings, features: Features) -> Plan:
    require_sqlite()
    start, scope, reading = settings.start, settings.scope, settings.reading
    clean = Cleaner(reading.strip_param)
    lists = [given for given in start.url if start.list and _is_list(given)]
    addresses = [given for given in start.url if given not in lists]
    lists += start.seeds
    files: dict[str, list[str]] = {}
    if not addresses and lists:  # the first URL in the list names the site
        site = first_address(start.public_url, None)[0] if start.public_url else None
        files = _read_seeds(lists, settings, site)
        addresses, lists = list(islice(chain(*files.values()), 1)), []
    if not addresses:
        raise UsageError("Name the site to crawl, as in: sitecomb crawl https://example.com")

    site, first = first_address(addresses[0], start.public_url)
    settings = _with_login(settings, addresses[0])
    typed = [seed_url(given, site) for given in (*addresses[1:], *start.seed)]
    files |= _read_seeds(lists, settings, site)
    for source in (source for source, urls in files.items() if not urls):
        log.warning("Seeds may be missing. %s holds no URL.", source)
    seeds = list(dict.fromkeys(filter(None, map(clean, chain(typed, *files.values())))))
    excluded = [*scope.exclude]
    for path in scope.exclude_from:
        excluded += read_exclusions(path, site, start)
    for flag, selector in (
        ("content", reading.content_selector),
        ("ignore", reading.ignore_selector),
    ):
        if problem := check_selector(selector):
            raise UsageError(f"--{flag}-selector: {problem}.")
    patterns = UserPatterns(
        include=compile_patterns("include", scope.include, clean),
        exclude=compile_patterns("exclude", excluded, clean),
        allow=compile_patterns("allow", scope.allow, clean),
        actions=compile_patterns("action-link", scope.action_link, clean),
        omit=compile_patterns("omit", scope.omit, clean),
    )
    robots_txt = read_bytes(start.robots, "--robots") if start.robots else None
    # What files hold counts, not their names; and a URL may have held a password.
    contents: dict[str, object] = {
        "url": (Labelled("Site", base=site.base, copy=site.copy, folder=site.folder), first),
        "seed": (),
        "seeds": sorted(seeds),
        EMPTY_SEEDS: not all(files.values()),
        "robots": robots_txt,
        "omit": sorted(scope.omit),
    }
    contents |= {"exclude": sorted(excluded), "exclude-from": (), "public-url": site.base}
    shape = _shape(settings, contents)
    return Plan(settings, features, site, clean(first), tuple(seeds), patterns, robots_txt, shape)


def compile_patterns(key: str, patterns: Iterable[str], clean: Cleaner | None = None) -> Patterns:
    try:
        return Patterns(patterns, clean)
    except ValueError as error:
        raise UsageError(f"--{key}: {error}.") from None


def _is_list(given: str) -> bool:
    is_file = not is_url(given) and (given.lower().endswith(_LIST_ENDINGS) or Path(given).is_file())
    return given == STANDARD_INPUT or is_file


def _with_login(settings: Settings, address: str) -> Settings:
    """user:password@ in the first URL is basic authentication."""
    login = user_info(address)
    if not login or settings.network.auth:
        return settings
    return replace(settings, network=replace(settings.network, auth=login))


def _read_seeds(
    sources: Iterable[str], settings: Settings, site: Site | None
) -> dict[str, list[str]]:
    seeds = {}
    for source in sources:
        if not is_url(source) and source != STANDARD_INPUT and not Path(source).exists():
            raise UsageError(
                f"--seeds: there is no file {source}. To give one URL or path, use --seed."
            )
        rows = read_list(source, settings, site)
        seeds[source] = [seed_url(row.url, site) for row in rows]
    return seeds


def _shape(settings: Settings, contents: dict[str, object]) -> dict[str, str]:
    network = settings.network
    values = {
        declared.key: getattr(group, declared.attribute)
        for group in settings.crawl_shapers()
        for declared in settings_of(group)
    }
    values |= contents
    del values["encoding"]  # it shows in the URLs that were read
    # A new release's number in it is no change of the user's.
    agent = network.user_agent.replace(f"sitecomb/{VERSION}", "sitecomb/0.1.0")
    values |= {"user-agent": agent, "max-page-bytes": network.max_page_bytes}
    values["keep-cookies"] = network.keep_cookies
    values["credentials"] = (
        bool(network.auth),
        [each.partition(":")[0] for each in network.header],
    )
    audit = settings.audit.fact_options
    values["audit"] = audit and Labelled("Gathering", extract=audit.extract, layout=audit.layout)
    values["grace-days"] = settings.guard.grace_days
    hashes = {key: setting_hash(value) for key, value in values.items()}
    if settings.scope.action_link == ACTION_LINKS:
        hashes["action-link"] = _BUILT_IN_ACTIONS_HASH
    return hashes
