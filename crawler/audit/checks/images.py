"""The weight, sizes and alt texts of images, and whether engines may fetch them."""

from collections import defaultdict
from collections.abc import Iterator

from crawler.audit.check import AUDIT, NOTE, AuditedSite, CheckGroup, Hit
from crawler.audit.checks.assets import HUGE_BYTES, IMAGES, measured
from crawler.audit.facts.images import MAX_ALT_LENGTH
from crawler.audit.facts.model import AssetKind
from crawler.audit.tables import queries
from crawler.audit.tables.assets import Asset, assets
from crawler.audit.tables.faults import shared_faults
from crawler.audit.tables.responses import response
from crawler.robots.file import PathRule, parse_robots

group = CheckGroup("Images")

_PAGES_SAMPLED = 5


def _is_only_a_variant(site: AuditedSite, image: Asset) -> bool:
    """Few load the large sizes of a srcset, or the JPEG behind a WebP."""
    for page_id in image.source_ids[:_PAGES_SAMPLED]:
        stored = response(site.store, page_id)
        embeds = stored.audit.embeds if stored and stored.audit else ()
        if any(each.url == image.url and not each.is_variant for each in embeds):
            return False
    return True


@group.site(
    "image-heavy",
    NOTE,
    "Heavy image",
    why="It is larger than --heavy-image-bytes, and slows the page on a phone.",
    fix="Scale it to the size at which it is shown, and save it as WebP or AVIF.",
    needs=AUDIT,
    tests=measured("no image's size is known", AssetKind.IMAGE),
)
def image_heavy(site: AuditedSite) -> Iterator[Hit]:
    for image in assets(site.store, AssetKind.IMAGE):
        size = image.size or 0
        is_heavy = site.settings.heavy_image_bytes < size <= HUGE_BYTES
        if is_heavy and "html" not in image.content_type and not _is_only_a_variant(site, image):
            yield Hit(image.url, f"{size / 1000:,.0f} kB", image.source_ids)


@group.site(
    "image-size-missing",
    NOTE,
    "Images without width and height",
    why="Unless a style sheet keeps room for them, the page jumps as they load.",
    fix="Give each img its width and height attributes.",
    needs=AUDIT,
    tests=IMAGES,
)
def image_size_missing(site: AuditedSite) -> Iterator[Hit]:
    for place, url, sources in shared_faults(site.store, "unsized_images"):
        yield Hit(place, f"No width or height, as on {url}", sources)


@group.site(
    "image-blocked",
    NOTE,
    "Images blocked by robots.txt",
    why="Engines cannot show them in image search or in rich results.",
    fix="Add an Allow rule for them, unless they are meant to stay out of search.",
    needs=AUDIT,
    tests=IMAGES,
)
def image_blocked(site: AuditedSite) -> Iterator[Hit]:
    """One finding for a rule. `robots-warning` tells of blocked styles and scripts."""
    from crawler.publish.extensions.access import image_policies  # which no worker needs

    policies = [
        p for p in image_policies(parse_robots(site.crawl.robots_txt), site.engines) if p.rules
    ]
    details: dict[PathRule, str] = {}
    pages: defaultdict[PathRule, set[int]] = defaultdict(set)
    for url, sources in queries.groups(site.store, AssetKind.IMAGE) if policies else ():
        for policy in policies if url.startswith(site.crawl.site) else ():
            if (rule := policy.decide(url).rule) and not rule.allow:
                details.setdefault(rule, f"Line {rule.line} keeps {policy.agent} from {url}")
                pages[rule].update(sources)
    for rule, detail in details.items():
        yield Hit(rule.text, detail, sorted(pages[rule]))


@group.site(
    "alt-empty",
    NOTE,
    "Images with an empty alt",
    why="An empty alt is right for decoration, but hides a photo from image search.",
    fix="Describe those that are part of the content.",
    needs=AUDIT,
    tests=IMAGES,
    is_optional=True,
)
def alt_empty(site: AuditedSite) -> Iterator[Hit]:
    for place, url, sources in shared_faults(site.store, "empty_alts"):
        yield Hit(place, f'alt="", as on {url}', sources)


@group.site(
    "alt-long",
    NOTE,
    "Long alt text",
    why=f"Over {MAX_ALT_LENGTH} characters are tiring to hear, and may look like keyword stuffing.",
    fix="Shorten it, and move the rest to a caption.",
    needs=AUDIT,
    tests=IMAGES,
    is_optional=True,
)
def alt_long(site: AuditedSite) -> Iterator[Hit]:
    for url, alt, sources in shared_faults(site.store, "long_alts"):
        yield Hit(url, f"{len(alt):,} characters: {alt[:MAX_ALT_LENGTH]}…", sources)
