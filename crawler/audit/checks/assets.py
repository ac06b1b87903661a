"""What pages load, and their links to other hosts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from crawler.audit.check import (
    AUDIT,
    CHECK_EXTERNAL,
    ERROR,
    WARNING,
    AuditedSite,
    CheckGroup,
    Hit,
    Material,
)
from crawler.audit.facts.model import AssetKind
from crawler.audit.materials import in_groups, in_store
from crawler.audit.tables import queries
from crawler.audit.tables.assets import Asset, assets
from crawler.audit.tables.links import source_ids
from crawler.audit.tables.probes import probed_outbound
from crawler.model import Rule, Verdict
from crawler.page.headers import HTML_TYPES

group = CheckGroup("Assets and other hosts")

# What other hosts answer to any robot, while browsers get the page.
_TURNED_AWAY = frozenset({400, 401, 402, 403, 405, 406, 407, 418, 429, 451, 503})
HUGE_BYTES = 15_000_000  # Google's crawlers read no more of a file
_IS_SCRIPT_TYPE = re.compile(r"(text|application)/(x-)?(java|ecma|j)script[\d.]*").fullmatch
_PROBED = "SELECT 1 FROM audit_groups CROSS JOIN audit_probes ON url = subject WHERE"

IMAGES = in_groups("no page has an image", AssetKind.IMAGE)


def _requested(noun: str, kind: AssetKind) -> Material:
    return in_store(f"no {noun} was requested", f"{_PROBED} topic = ? AND status NOT NULL", kind)


def measured(lack: str, *kinds: AssetKind) -> Material:
    marks = ", ".join("?" * len(kinds))
    return in_store(lack, f"{_PROBED} topic IN ({marks}) AND size NOT NULL", *kinds)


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
    tests=_requested("image", AssetKind.IMAGE),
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
    tests=_requested("script", AssetKind.SCRIPT),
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
    tests=_requested("style sheet", AssetKind.STYLE),
)
def broken_style(site: AuditedSite) -> Iterator[Hit]:
    return _broken(site, AssetKind.STYLE)


@group.site(
    "huge-asset",
    WARNING,
    "Image, script or style sheet over 15 MB",
    why="Google reads only the start of it, and visitors wait for all of it.",
    fix="Compress it, scale it down or split it.",
    needs=AUDIT,
    tests=measured("no asset's size is known", *AssetKind),
)
def huge_asset(site: AuditedSite) -> Iterator[Hit]:
    for asset in chain.from_iterable(assets(site.store, kind) for kind in AssetKind):
        if asset.size and asset.size > HUGE_BYTES:
            yield Hit(asset.url, f"{asset.size / 1e6:,.1f} MB", asset.source_ids)


def _served(site: AuditedSite) -> Iterator[Asset]:
    """The site's own assets, if its own server told their types."""
    for kind in AssetKind if site.is_live else ():
        for asset in assets(site.store, kind):
            if asset.status == 200 and asset.content_type and asset.url.startswith(site.crawl.site):
                yield asset


def _due_type(asset: Asset) -> str:
    """Empty if the type will do. Browsers tell other images by their bytes."""
    if asset.kind is AssetKind.SCRIPT:
        return "" if _IS_SCRIPT_TYPE(asset.content_type) else "text/javascript"
    if asset.content_type in HTML_TYPES:  # and so it is reported as broken
        return ""
    if asset.kind is AssetKind.STYLE:
        return "" if asset.content_type == "text/css" else "text/css"
    is_svg = asset.url.partition("?")[0].lower().endswith(".svg")
    return "image/svg+xml" if is_svg and not asset.content_type.startswith("image/") else ""


@group.site(
    "asset-content-type",
    WARNING,
    "Assets with the wrong content type",
    why="Browsers refuse such styles and SVG images, and under nosniff such scripts.",
    fix="Correct the server's table of types, or the address if it leads to an error page.",
    needs=AUDIT,
    tests=Material("no asset came from the live server", lambda site: any(_served(site))),
)
def asset_content_type(site: AuditedSite) -> Iterator[Hit]:
    examples: dict[str, str] = {}
    pages: defaultdict[str, set[int]] = defaultdict(set)
    for asset in _served(site):
        if due := _due_type(asset):
            fault = f"{asset.content_type} in place of {due}"
            examples.setdefault(fault, asset.url)
            pages[fault].update(asset.source_ids)
    for fault, url in examples.items():
        yield Hit(fault, f"As on {url}", sorted(pages[fault]))


@group.site(
    "mixed-content",
    ERROR,
    "Mixed content",
    why="An https page loads something over http. Browsers block it, or try https instead.",
    fix="Load it over https.",
    needs=AUDIT,
    tests=Material("the site is not on https", lambda site: site.crawl.site.startswith("https:")),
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
    tests=in_store(
        "no link to another site was requested",
        """SELECT 1 FROM visits CROSS JOIN urls u USING (id) CROSS JOIN audit_probes e
           ON e.url = u.url WHERE verdict = ? AND e.status NOT NULL""",
        Verdict.EXTERNAL,
    ),
)
def broken_external_link(site: AuditedSite) -> Iterator[Hit]:
    for url_id, probe in probed_outbound(site.store):
        is_dead = _is_dead(probe.status, probe.rule, is_ours=False)
        if is_dead and (sources := source_ids(site.store, url_id)):
            yield Hit(url_id, probe.evidence, sources)
