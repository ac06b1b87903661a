"""What the user strikes off and adds. It lasts in the site's config, as `omit` and `seed`."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from crawler.advice import describe
from crawler.errors import UsageError
from crawler.model import Verdict
from crawler.settings.address import seed_url
from crawler.sites.configs import SiteConfig
from crawler.store.database import Store
from crawler.store.results import visit_of
from crawler.ui.config_file import EDITING, list_in, update_config
from crawler.ui.secrets import Secrets
from crawler.urls.identity import bare_host, split_origin
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site, is_same_site
from sitemap_writer.limits import MAX_URL_LENGTH

_MOST = 20_000  # of each kind; every run reads the config
_TOO_MANY = (
    f"A config holds at most {_MOST:,} of these. Strike off by a pattern, or give a long list of"
    " pages as a file, under `seeds`."
)


class Edit(Struct, forbid_unknown_fields=True):
    strike: list[str] = []  # addresses and patterns, as typed
    unstrike: list[str] = []  # as they are shown
    add: list[str] = []
    unadd: list[str] = []


class Added(Struct):
    address: str  # as the config has it
    verdict: Verdict | None = None  # None until it has been checked
    reason: str = ""


class Decisions(Struct):
    struck: list[str]
    added: list[Added]


def page_address(text: str, site: Site) -> str:
    """A page of the site, typed whole, without its scheme, or as a path."""
    shown = repr(text.rpartition("@")[2][:80])
    if len(text) > MAX_URL_LENGTH:
        raise UsageError(f"{shown} and so on is too long for a sitemap.")
    try:
        url = seed_url(text, site)
    except UsageError:
        raise UsageError(f"{shown} is neither a web address nor a path such as /offers/.") from None
    if is_same_site(url, site.base):
        url = site.origin + split_origin(url)[1]
    if not site.owns(url):
        raise UsageError(f"{shown} is not on {site.base}, so it cannot be in its sitemap.")
    return url


def strike_pattern(text: str, site: Site) -> str:
    """A pattern knows no hosts, so another site's address would strike off a page of ours."""
    text = text.strip()
    if not text or not text.isprintable() or len(text) > MAX_URL_LENGTH:
        raise UsageError("Give one page's address, or a pattern such as /tag/.")
    lower = text.lower()
    if lower.startswith(("http://", "https://")) or lower.removeprefix("www.").startswith(
        bare_host(site.base)
    ):
        text = page_address(text, site)
    try:
        Patterns([text])
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    return text


def apply_edit(config: SiteConfig, site: Site, edit: Edit) -> None:
    """All of it, or nothing. To add a page takes back its own strike, but no pattern's."""
    if max(len(edit.strike), len(edit.add)) > _MOST:
        raise UsageError(_TOO_MANY)
    struck = [strike_pattern(each, site) for each in edit.strike]
    added = [page_address(each.strip(), site) for each in edit.add if each.strip()]
    unstruck = [*edit.unstrike, *(url.replace("*", "%2A") for url in added)]
    show, changes = Secrets(config.settings).hide, dict[str, object]()
    with EDITING:
        for key, more, fewer in (("omit", struck, unstruck), ("seed", added, edit.unadd)):
            before = list(map(str, list_in(config.path, key)))
            after = _edited(before, more, fewer, show)
            if len(after) > max(_MOST, len(before)):
                raise UsageError(_TOO_MANY)
            if after != before:
                changes[key] = after or None
        update_config(config.path, changes)


def _edited(
    items: list[str], more: Iterable[str], fewer: Iterable[str], show: Callable[[str], str]
) -> list[str]:
    unwanted = set(fewer)
    return list(dict.fromkeys([*(each for each in items if show(each) not in unwanted), *more]))


def decisions_of(config: SiteConfig, site: Site, store: Store) -> Decisions:
    def added(address: str) -> Added:
        try:
            visit = visit_of(store, page_address(address, site))
        except UsageError:
            return Added(address, Verdict.EXTERNAL, "Not a page of this site")
        if visit is None or visit.ruling is None:
            return Added(address)
        return Added(address, visit.ruling.verdict, describe(visit.ruling))

    settings = config.settings
    return Decisions(list(settings.scope.omit), [*map(added, settings.start.seed)])
