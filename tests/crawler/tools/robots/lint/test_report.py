import dataclasses
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.robots.file import MAX_BYTES
from crawler.tools.robots.lint.context import Context, SitemapOutcome
from crawler.tools.robots.lint.report import MAX_FINDINGS_PER_CODE, check_robots

URL = "https://a.example/robots.txt"
SITEMAP = "https://a.example/sitemap.xml"
ALL = "User-agent: *\n"
CLEAN = f"{ALL}Disallow: /cart/\nSitemap: {SITEMAP}\n".encode()


def found(data, **context):
    findings = check_robots(data, Context(**context)).findings
    return "; ".join(f"{each.severity} {each.code} {each.line or '-'}" for each in findings)


CASES = [
    (ALL + "Disallow:", ""),
    (ALL + "Disallow: /a # why\nAllow: /a/b\nDisallow: *.pdf$", ""),
    (ALL + "Disallow: /", "error site-blocked 2"),
    (ALL + "Disallow: /*\nAllow: /ajax.php", "error site-blocked 2"),
    ("User-agent: Googlebot\nDisallow: /", "error site-blocked 2"),
    ("User-agent: GPTBot\nDisallow: /", ""),
    ("User-agent: Yandex\nDisallow: /", "warning search-limited 2"),
    (ALL + "Disallow: /$", "warning search-limited 2"),
    (ALL + "Disallow: /\nAllow: /$\nAllow: /sitemap", "warning search-limited 2"),
    (
        ALL + "Disallow: /\nUser-agent: Googlebot\nUser-agent: Bingbot\nAllow: /",
        "warning search-limited 2",
    ),
    (ALL + "Disallow: admin/", "error path-no-slash 2"),
    (ALL + "Disallow: https://a.example/a", "error path-is-url 2"),
    (ALL + "Disallow: /a, /b", "error path-extra-text 2"),
    (ALL + "Disallow: /a<br>", "error path-extra-text 2"),
    (ALL + "Disallow: /a#b", "error path-cut-at-hash 2"),
    (ALL + "Disallow: /\udce8", "error path-encoding 2"),
    (ALL + "Disallow:\u00a0/a", "error path-encoding 2"),
    (ALL + "Disallow: /a b", "warning path-literal 2"),
    (ALL + "Disallow: /a$/b", "warning path-literal 2"),
    (ALL + "Disallow: /*.(pdf|doc)$", "warning path-literal 2"),
    (ALL + "Disallow: /page/[0-9]", "warning path-literal 2"),
    (ALL + "Disallow: /*\\.php", "warning path-literal 2"),
    (ALL + "Disallow: /*filter[max-size]=(a)|b", ""),
    (ALL + "Schemamap: https://a.example/schema.xml", "note directive-nonstandard 2"),
    (ALL + "Disallow: /a\nUser-agent: AdsBot-Google\nDisallow: /b", ""),
    (
        ALL + "Disallow: /a\nUser-agent: AdsBot-Google\nUser-agent: Bot\nDisallow: /b",
        "warning group-loses-rules 4",
    ),
    ("Disallow: /a\n" + ALL, "error rule-outside-group 1"),
    (ALL + "Disalow: /a", "warning directive-misspelt 2"),
    (ALL + "Disallow /a", "warning directive-misspelt 2"),
    (ALL + "Dsiallow: /a", "error rule-not-understood 2"),
    (ALL + "\ufeffDisallow: /a", "error rule-not-understood 2"),
    (ALL + "Disallow = /a", "error rule-not-understood 2"),
    (ALL + "Disallow: /a\n/b", "error rule-not-understood 3"),
    (ALL + "Noindex: /a", "error directive-unsupported 2"),
    (ALL + "Clean-param: ref", "note directive-nonstandard 2"),
    (ALL + "// our rules", "warning line-not-understood 2"),
    (ALL + "Stiemap: /a", "warning line-not-understood 2"),
    (ALL + "Crawl-delay: 5", "note crawl-delay 2"),
    (ALL + "Crawl-delay: 1,5", "warning crawl-delay-invalid 2"),
    ("Crawl-delay: 5", "warning crawl-delay-invalid 1"),
    ("User-agent:\nDisallow: /a", "error agent-invalid 1"),
    ("User-agent: GPTBot, Other\nDisallow: /", "error agent-invalid 1"),
    ("User-agent: Mozilla/5.0 (compatible; GPTBot/1.0)\nDisallow: /", "error agent-invalid 1"),
    ("User-agent: * Disallow: /a", "error agent-invalid 1"),
    ("User-agent: GPTBot/1.0\nDisallow: /", "warning agent-extra-text 1"),
    (ALL + "Disallow: /a\nUser-agent: Bot\nDisallow: /b", "warning group-loses-rules 3"),
    (ALL + "Disallow: /a/*x\nUser-agent: Bot\nDisallow: /a", ""),
    (ALL + "Disallow: /a\n" + ALL + "Disallow: /b", "note group-repeated 3"),
    (
        "User-agent: Good\nCrawl-delay: 1\n\nUser-agent: Bad\nDisallow: /",
        "note crawl-delay 2; warning group-runs-on 4",
    ),
    (ALL + "Disallow: /a\nAllow: /a", "error rule-overridden 2"),
    (ALL + "Allow: /a.js\nDisallow: /*.js*", "error rule-overridden 2"),
    (ALL + "Disallow: /a\nDisallow: /a", "note rule-redundant 3"),
    (ALL + "Disallow: /a\nDisallow: /a*", "note rule-redundant 2"),
    (ALL + "Disallow: /robots.txt", "note rule-redundant 2"),
    ("Sitemap: /sitemap.xml", "warning sitemap-not-absolute 1"),
    ("Sitemap: http://[", "warning sitemap-not-absolute 1"),
    (ALL + "Content-Signal: search=maybe", "warning signal-invalid 2"),
    (ALL + "Content-Signal: search=yes ai-train=no", "warning signal-invalid 2"),
    ("Content-Signal: search=yes", "warning signal-invalid 1"),
    (ALL + "Content-Signal: ai-trian=no", "note signal-unknown 2"),
    (ALL + "Content-Signal: search=yes\nContent-Signal: search=no", "warning signal-conflict 3"),
    (ALL + "Content-Signal: search=yes\nContent-Signal: /a search=no", ""),
    ("License: license.xml", "warning license-invalid 1"),
    ("<!DOCTYPE html>\n<p style='a: b'>\nNot found", "warning file-is-html 1"),
    ("<html>\n<p>Disallow: /a</p>", "warning file-is-html 1; error rule-not-understood 2"),
    ("{\\rtf1\\ansi\nUser-agent: *\\", "error file-not-text -"),
]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_problems_in_the_text(text, expected):
    assert found(f"{text}\nSitemap: {SITEMAP}".encode("utf-8", "surrogateescape")) == expected


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ({"url": URL, "content_type": "Text/Plain; charset=utf-8"}, ""),
        ({"url": "https://a.example/blog/robots.txt"}, "error file-outside-root -"),
        ({"path": "public/robots.txt"}, ""),
        ({"path": "C:\\site\\Robots.txt"}, "note file-name -"),
        ({"status": 404}, "note file-missing -"),
        ({"status": 503}, "error file-unreachable -"),
        ({"status": None}, "error file-unreachable -"),
        ({"content_type": "text/html"}, "warning content-type -"),
        ({"sitemaps": {SITEMAP: SitemapOutcome(200)}}, ""),
        ({"sitemaps": {SITEMAP: SitemapOutcome(404)}}, "warning sitemap-broken 3"),
        ({"sitemaps": {SITEMAP: SitemapOutcome(None, "timed out")}}, "warning sitemap-broken 3"),
        ({"sitemaps": {SITEMAP: SitemapOutcome(200, "a web page")}}, "warning sitemap-broken 3"),
    ],
)
def test_problems_in_how_it_is_served(context, expected):
    assert found(CLEAN, **context) == expected


def test_problems_of_the_whole_file():
    assert found(b"") == "warning sitemap-missing -"
    assert found(CLEAN.decode().encode("utf-16")) == "error file-encoding -"
    assert found(CLEAN + b"#" * MAX_BYTES) == "error file-too-large 4"


def test_a_blocked_sitemap_counts_only_on_the_same_site():
    data = CLEAN + b"Disallow: /*.xml$"
    assert found(data, url=URL) == found(data) == "warning sitemap-blocked 3"
    assert found(data, url="https://b.example/robots.txt") == ""


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Disallow: admin/", "Disallow: /admin/"),
        ("Allow: https://a.example/a?b", "Allow: /a?b"),
        ("Dsiallow: /a", "Disallow: /a"),
        ("Sitemap: /s.xml", "Sitemap: https://a.example/s.xml"),
    ],
)
def test_the_fix_spells_out_the_line(line, fix):
    (finding,) = check_robots(CLEAN + line.encode(), Context(url=URL)).findings
    assert finding.fix == f'Write "{fix}".'


@pytest.mark.parametrize(("status", "access"), [(404, "all"), (500, "none")])
def test_the_table_follows_the_status_and_not_the_error_page(status, access):
    report = check_robots(CLEAN, Context(status=status))
    assert {(row.access, row.line) for row in report.crawlers} == {(access, None)}
    assert report.has_errors is (status == 500)


def test_terms_are_explained():
    text = f"License: https://b.example/l.xml\n{ALL}Content-Signal: /blog/ AI-train=No"
    licence, signal = check_robots(text.encode()).terms
    assert (licence.line, licence.value, licence.agents) == (1, "https://b.example/l.xml", ())
    assert (signal.key, signal.agents, signal.path) == ("ai-train", ("*",), "/blog/")
    assert signal.meaning == "The content may not be used to train AI models."


def test_a_flood_of_one_problem_is_counted_and_hides_no_other():
    report = check_robots(CLEAN + b"junk\n" * (MAX_FINDINGS_PER_CODE + 7) + b"Disallow: a")
    assert (len(report.findings), report.omitted) == (MAX_FINDINGS_PER_CODE + 1, 7)
    assert report.has_errors


def test_too_many_mixes_of_groups_are_reported_rather_than_compared():
    names = [f"User-agent: bot{n}\n" for n in range(30)]
    shared = "".join(names) + "Disallow:\n" + "\n" * 10_000
    assert "warning check-incomplete" in found((shared + "Disallow:\n".join(names)).encode())


FRAGMENTS = sorted({line for text, _ in CASES for line in text.split("\n")})


@given(st.lists(st.sampled_from(FRAGMENTS).map(lambda t: t.encode(errors="ignore")) | st.binary()))
def test_any_file_gives_a_report_that_can_be_printed_and_saved(lines):
    report = check_robots(b"\n".join(lines), Context(url=URL))
    saved = json.dumps(dataclasses.asdict(report), ensure_ascii=False).encode()
    assert len(json.loads(saved)["findings"]) == len(report.findings)
    assert not any("\x1b" in each.message + each.fix for each in report.findings)
