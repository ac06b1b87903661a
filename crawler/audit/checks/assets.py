"""What pages load, and their links to other hosts."""

from collections.abc import Iterator

from crawler.audit.check import AUDIT, CHECK_EXTERNAL, ERROR, WARNING, AuditedSite, CheckGroup, Hit
from crawler.audit.facts.model import AssetKind
from crawler.audit.tables import queries
from crawler.audit.tables.assets import assets
from crawler.audit.tables.links import source_ids
from crawler.audit.tables.probes import probed_outbound
from crawler.model import Rule
from crawler.page.headers import HTML_TYPES

group = CheckGroup("Assets and other hosts")

# What other hosts answer to any robot, while browsers get the page.
_TURNED_AWAY = frozenset({400, 401, 402, 403, 405, 406, 407, 418, 429, 451, 503})


def _is_dead(status: int | None, rule: Rule, *, is_ours: bool) -> bool:
    if status is None or status == 429 or rule is Rule.CHALLENGE:
        return False
    if is_ours:
        return not 200 <= status < 300
    # We keep no session with other hosts, so their endless redirects may be our own doing.
    is_error = 400 <= status < 600 and status not in _TURNED_AWAY
    return is_error or (status == 0 and rule is not Rule.REDIRECT_LIMIT)


def _broken(site: AuditedSite, kind: AssetKind) -> Iterator[Hit]:
    for asset in assets(site.store, kind):
        is_ours = asset.url.startswith(site.crawl.site)
        if _is_dead(asset.status, asset.rule, is_ours=is_ours):
            yield Hit(asset.url, asset.evidence, asset.source_ids)
        elif is_ours and asset.content_type in HTML_TYPES and kind is not AssetKind.SCRIPT:
            yield Hit(asset.url, "It answers with a web page", asset.source_ids)


@group.site(
    "broken-image",
    ERROR,
    "Broken image",
    why="Visitors see a gap where the image should be.",
    fix="Restore the file, or correct its address on each source page.",
    needs=AUDIT,
)
def broken_image(site: AuditedSite) -> Iterator[Hit]:
    return _broken(site, AssetKind.IMAGE)


@group.site(
    "broken-script",
    ERROR,
    "Broken script",
    why="Whatever the script does is missing, for visitors and for engines that render the page.",
    fix="Restore the file, or correct or remove the script element.",
    needs=AUDIT,
)
def broken_script(site: AuditedSite) -> Iterator[Hit]:
    return _broken(site, AssetKind.SCRIPT)


@group.site(
    "broken-style",
    ERROR,
    "Broken style sheet",
    why="The page is shown without these styles.",
    fix="Restore the file, or correct or remove the link element.",
    needs=AUDIT,
)
def broken_style(site: AuditedSite) -> Iterator[Hit]:
    return _broken(site, AssetKind.STYLE)


@group.site(
    "mixed-content",
    ERROR,
    "Mixed content",
    why="An https page loads something over http. Browsers block it, or try https instead.",
    fix="Load it over https.",
    needs=AUDIT,
)
def mixed_content(site: AuditedSite) -> Iterator[Hit]:
    for url, sources in queries.by_detail(site.store, "insecure"):
        yield Hit(url, "Loaded over http", sources)


@group.site(
    "broken-external-link",
    WARNING,
    "Broken link to another site",
    why="The other site says that the page is gone, fails, or does not answer.",
    fix="Link to the page's new address or to an archived copy, or remove the link.",
    needs=CHECK_EXTERNAL,
)
def broken_external_link(site: AuditedSite) -> Iterator[Hit]:
    for url_id, probe in probed_outbound(site.store):
        is_dead = _is_dead(probe.status, probe.rule, is_ours=False)
        if is_dead and (sources := source_ids(site.store, url_id)):
            yield Hit(url_id, probe.evidence, sources)
