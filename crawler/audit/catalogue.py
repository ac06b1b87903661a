"""Every check. An id never changes its meaning."""

from crawler.audit.checks import (
    assets,
    content,
    headings,
    hreflang,
    indexing,
    responses,
    robots,
    sitemap,
)
from crawler.audit.facts.model import Severity

SECTIONS = tuple(
    theme.section
    for theme in (responses, assets, indexing, sitemap, robots, headings, content, hreflang)
)

# By id, the gravest first.
CHECKS = {
    check.id: check
    for severity in Severity
    for section in SECTIONS
    for check in section.checks
    if check.severity is severity
}
