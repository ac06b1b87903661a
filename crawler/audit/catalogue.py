"""Every check, and the facts that they read. An id never changes its meaning."""

from crawler.audit.checks import (
    assets,
    bot_visits,
    canonicals,
    content,
    directives,
    head,
    headings,
    hreflang,
    images,
    indexing,
    links,
    pagination,
    parameters,
    placeholders,
    responses,
    robots,
    search_console,
    security,
    sitemap,
    sitemap_files,
    structured_data,
    url_form,
    variants,
)
from crawler.model import Severity

_THEMES = (
    responses,
    links,
    assets,
    images,
    security,
    canonicals,
    parameters,
    indexing,
    pagination,
    url_form,
    variants,
    sitemap,
    sitemap_files,
    search_console,
    robots,
    directives,
    headings,
    head,
    content,
    structured_data,
    placeholders,
    hreflang,
    bot_visits,
)
GROUPS = tuple(theme.group for theme in _THEMES)

# By id, the gravest first.
CHECKS = {
    check.id: check
    for severity in Severity
    for group in GROUPS
    for check in group.checks
    if check.severity is severity
}

FACT_READERS = {field: read for group in GROUPS for field, read in group.facts.items()}
MARKUP_TESTS = {name: test for group in GROUPS for name, test in group.markup_tests.items()}
