from crawler.robots.file import parse_robots
from crawler.tools.robots.impact import KnownUrl, UrlCount, UrlKind, measure_impact
from crawler.tools.robots.lint.report import check_robots

SITE = "https://a.example"
DATA = """User-agent: *
Disallow: /cart/
Disallow: /Žena/
Disallow: /static/
Allow: /static/site.css
Disallow: /unused/
Sitemap: https://a.example/sitemap.xml
""".encode()
DEPLOYED = parse_robots(b"User-agent: *\nDisallow: /static/\nDisallow: /old")


def known():
    yield from (KnownUrl(f"{SITE}/cart/{n}") for n in range(100))
    yield from (KnownUrl(SITE + path) for path in ("/", "/Cart/1", "/%C5%BEena/", "/old"))
    yield KnownUrl(SITE + "/static/site.css", UrlKind.STYLE)
    yield KnownUrl(SITE + "/static/app.js", UrlKind.SCRIPT)


def test_counts_by_rule_with_bounded_samples():
    impact = measure_impact(parse_robots(DATA), known(), sample_size=2)
    counts = {each.rule.line: (each.decided.count, each.case_misses.count) for each in impact.rules}
    assert counts == {2: (100, 1), 3: (0, 1), 4: (1, 0), 5: (1, 0), 6: (0, 0)}
    assert impact.known == 106
    assert impact.blocked_pages == UrlCount(100, (f"{SITE}/cart/0", f"{SITE}/cart/1"))
    assert impact.blocked_assets == UrlCount(1, (f"{SITE}/static/app.js",))
    assert impact.newly_blocked is impact.newly_freed is None


def test_a_draft_against_the_current_file():
    impact = measure_impact(parse_robots(DATA), known(), current=DEPLOYED)
    assert impact.newly_blocked.count == 100
    assert impact.newly_freed == UrlCount(2, (f"{SITE}/old", f"{SITE}/static/site.css"))


def test_a_draft_against_no_file_at_all():
    impact = measure_impact(parse_robots(DATA), known(), current=parse_robots(b""))
    assert (impact.newly_blocked.count, impact.newly_freed.count) == (101, 0)


def test_the_lint_reports_the_impact():
    impact = measure_impact(parse_robots(DATA), known(), current=DEPLOYED)
    assert [(each.code, each.line) for each in check_robots(DATA, impact=impact).findings] == [
        ("draft-frees", None),
        ("rule-misses-by-case", 2),
        ("draft-blocks", 2),
        ("rule-misses-by-case", 3),
        ("assets-blocked", 4),
    ]
