"""A hosted shop's file, with and without Cloudflare's managed block in front."""

from pathlib import Path

import pytest

from crawler.robots.file import parse_robots
from crawler.robots.policy import Policy
from crawler.tools.robots.lint.report import check_robots

SAMPLES = Path(__file__).parents[1] / "samples"
SHOP = (SAMPLES / "shop.txt").read_bytes()
BLOCK = (SAMPLES / "cloudflare.txt").read_bytes()
SHIFT = BLOCK.count(b"\n")


def found(report, shift=0):
    return [(each.code, each.line - shift) for each in report.findings if each.line]


def access(report, *tokens):
    rows = {row.crawler.token: row.access for row in report.crawlers}
    return [rows[token] for token in tokens]


@pytest.mark.parametrize(("front", "shift"), [(b"", 0), (BLOCK, SHIFT)], ids=["alone", "managed"])
def test_verdicts(front, shift):
    file = parse_robots(front + SHOP)
    for path, line in {"/boty/?razeni=cena": 5, "/bota/:diskuse": 6, "/export/a.csv": 9}.items():
        decision = Policy(file, "Googlebot").decide("https://shop.example" + path)
        assert (decision.allowed, decision.rule.line - shift) == (False, line)
        assert Policy(file, "GPTBot").allows("https://shop.example" + path)
    assert Policy(file, "Googlebot").allows("https://shop.example/boty/?strana=2&razeni=cena")


def test_the_shop_alone():
    report = check_robots(SHOP)
    assert found(report) == [
        ("group-repeated", 8),
        ("group-loses-rules", 12),
        ("group-loses-rules", 15),
    ]
    assert '"Disallow: /*?razeni" (line 5)' in report.findings[1].message
    assert access(report, "Googlebot", "GPTBot", "CCBot") == ["part", "all", "part"]
    assert report.cloudflare is None
    assert not report.has_errors


def test_the_shop_behind_cloudflare():
    report = check_robots(BLOCK + SHOP)
    assert found(report, SHIFT) == [
        ("group-repeated", 8),
        ("group-loses-rules", 12),
        ("cloudflare-conflict", 13),
        ("group-loses-rules", 15),
        ("cloudflare-conflict", 16),
    ]
    block = report.cloudflare
    assert (block.first_line, block.last_line) == (1, 16)
    assert block.blocked == ("CCBot", "ClaudeBot", "GPTBot")
    assert access(report, "Googlebot", "GPTBot", "CCBot") == ["part", "all", "none"]
    assert [term.key for term in report.terms] == ["search", "ai-train", "use"]
    assert not report.has_errors


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("", []),
        ("User-agent: GPTBot\nDisallow: /", []),
        ("User-agent: *\nDisallow: /", [("cloudflare-overrides-site", 2)]),
        ("User-agent: GPTBot\nDisallow:", [("cloudflare-overrides-site", 1)]),
        ("User-agent: GPTBot\nDisallow: /\nAllow: /blog/", [("cloudflare-conflict", 3)]),
        ("User-agent: GPTBot\nAllow: /blog/", [("cloudflare-conflict", 2)]),
        ("User-agent: *\nContent-Signal: ai-train=yes", [("cloudflare-conflict", 2)]),
        ("Disallow: /a", [("rule-outside-group", 1)]),
        ("<!doctype html>\n<title>Shop</title>", [("file-is-html", 1)]),
    ],
)
def test_where_the_block_and_the_site_disagree(own, expected):
    assert found(check_robots(BLOCK + own.encode()), SHIFT) == expected


def test_a_file_too_large_to_compare_with_the_block_says_so():
    own = b"User-agent: *\nUser-agent: GPTBot\nUser-agent: CCBot\nDisallow:" + b"\n" * 30_000
    assert ("check-incomplete", 1) in found(check_robots(BLOCK + own))
