"""The site under its other scheme, and with or without `www.`."""

from collections.abc import Callable, Iterator

from crawler.audit.check import AUDIT, NOTE, WARNING, AuditedSite, CheckGroup, Hit, Material
from crawler.audit.tables.variants import VariantAnswer, variant_answers
from crawler.model import TEMPORARY_REDIRECTS
from crawler.urls.identity import identity, split_origin
from crawler.urls.site import is_same_site

group = CheckGroup("http and www. variants")

_ANSWERS = Material(
    "no http or www. variant could be asked",
    lambda site: variant_answers(site.store, site.crawl.number),
)


def _by_origin(site: AuditedSite, fault: Callable[[VariantAnswer], str | None]) -> Iterator[Hit]:
    found: dict[str, str] = {}
    for answer in variant_answers(site.store, site.crawl.number):
        if detail := fault(answer):
            found.setdefault(f"{split_origin(answer.url)[0]}/", f"{answer.url} {detail}")
    return (Hit(origin, detail) for origin, detail in found.items())


@group.site(
    "variant-not-redirected",
    WARNING,
    "http or www. variant that does not redirect",
    why="The site can be indexed twice, and links to the variant do not count for it.",
    fix="Have the server redirect every variant to one https host, with 301.",
    needs=AUDIT,
    tests=_ANSWERS,
)
def variant_not_redirected(site: AuditedSite) -> Iterator[Hit]:
    def fault(answer: VariantAnswer) -> str | None:
        # Another name may be unknown to the server, but everybody tries the site's own over http.
        is_own_name = answer.url.startswith(f"http:{site.crawl.site.partition(':')[2]}")
        is_at_fault = answer.status == 200 or (is_own_name and answer.status in (404, 410))
        return f"answers {answer.status}" if is_at_fault else None

    return _by_origin(site, fault)


@group.site(
    "variant-badly-redirected",
    NOTE,
    "http or www. variant with a weak redirect",
    why="Engines may keep the variant after a temporary redirect, and lose a page sent elsewhere.",
    fix="Redirect with 301, and keep the path.",
    needs=AUDIT,
    tests=_ANSWERS,
)
def variant_badly_redirected(site: AuditedSite) -> Iterator[Hit]:
    def fault(answer: VariantAnswer) -> str | None:
        if not answer.location or not is_same_site(answer.location, site.crawl.site):
            return None
        path, new_path = (split_origin(identity(url))[1] for url in (answer.url, answer.location))
        is_temporary = new_path == path and answer.status in TEMPORARY_REDIRECTS
        if is_temporary or new_path == "/" != path:
            return f"redirects to {answer.location} with {answer.status}"
        return None

    return _by_origin(site, fault)
