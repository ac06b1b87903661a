import pytest

from crawler.engine.admission import Admission, UserPatterns
from crawler.engine.verdict import Judge, failure_ruling
from crawler.model import Directive, Facts, Failure, Pointer, Record, Rule, Seed
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.settings.crawl import Scope
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site

HOME = "https://example.com/"
ROBOTS = b"User-agent: *\nDisallow: /private\nUser-agent: Googlebot\nDisallow: /not-google\n"
MISSING = 404404  # the signature of the site's page for an address that cannot exist
TAG, HEADER = Directive("robots", "noindex"), Directive("", "noindex")
TO_B = Pointer(f"{HOME}b", "a pointer")


def admission(include=(), max_depth=None):
    patterns = UserPatterns(
        include=Patterns(include),
        exclude=Patterns(["/tag/", f"{HOME}one"]),
        allow=Patterns(["/real"]),
        actions=Patterns(["*logout"]),
    )
    robots = RobotsRules(parse_robots(ROBOTS), Scope().engine)
    return Admission(Site(HOME), robots, patterns, max_depth)


def judged(path, status=200, seed=Seed.NONE, include=(), set_aside=(), **facts):
    judge = Judge(
        admission(include), Scope(), 0, not_found=MISSING, front_pages={HOME}, set_aside=set_aside
    )
    return told(judge(HOME + path, status, Facts(**{"content_type": "text/html"} | facts), seed))


def told(ruling):
    return ruling and " ".join(filter(None, (ruling.verdict, ruling.rule, ruling.target)))


@pytest.mark.parametrize(
    ("path", "given", "expected"),
    [
        ("a", {}, "listed"),
        ("a", {"status": 204}, "not_a_page"),
        ("a", {"status": 301, "redirect": TO_B}, f"redirected {HOME}b"),
        ("a", {"status": 301}, "redirected"),
        ("a", {"status": 410}, "client_error"),
        ("a", {"status": 599}, "server_error"),
        ("a", {"content_type": "image/png"}, "not_a_page"),
        ("a", {"directives": (TAG,)}, "noindex tag"),
        ("a", {"directives": (HEADER,)}, "noindex header"),
        ("a", {"directives": (Directive("otherbot", "noindex"),)}, "listed"),
        ("a", {"directives": (Directive("robots", "nofollow"),)}, "listed"),
        ("a", {"directives": (HEADER,), "set_aside": [HEADER]}, "listed"),
        ("a", {"directives": (HEADER, HEADER), "set_aside": [HEADER]}, "noindex header"),
        ("a", {"canonicals": (TO_B,)}, f"canonicalised {HOME}b"),
        ("b", {"canonicals": (TO_B,)}, "listed"),
        ("a", {"canonicals": (TO_B, Pointer(f"{HOME}c", ""))}, "listed"),
        ("a", {"redirect": TO_B}, f"redirected {HOME}b"),
        ("one", {}, "excluded pattern"),
        ("a", {"include": ["/b"]}, "excluded not_included"),
        ("b", {"include": ["/b"]}, "listed"),
        ("a", {"signature": MISSING}, "soft_404"),
        ("a", {"says_not_found": True}, "soft_404"),
        # A guess yields to the front page and to the user, but not to a sitemap.
        ("", {"signature": MISSING}, "listed"),
        ("real", {"signature": MISSING}, "listed"),
        ("a", {"signature": MISSING, "seed": Seed.USER}, "listed"),
        ("a", {"signature": MISSING, "seed": Seed.SITEMAP}, "soft_404"),
        # Of two rules that fail, the earlier one decides.
        ("not-google", {"status": 404}, "blocked_by_robots"),
        ("a", {"status": 404, "directives": (TAG,)}, "client_error"),
        ("a", {"content_type": "text/plain", "directives": (HEADER,)}, "not_a_page"),
        ("a", {"directives": (TAG,), "canonicals": (TO_B,), "seed": Seed.USER}, "noindex tag"),
        ("one", {"canonicals": (TO_B,)}, f"canonicalised {HOME}b"),
        ("one", {"says_not_found": True}, "excluded pattern"),
    ],
)
def test_the_ruling_on_an_answer(path, given, expected):
    assert judged(path, **given) == expected


@pytest.mark.parametrize(
    ("status", "rule", "expected"),
    [
        (503, None, "server_error"),
        (429, None, "client_error"),
        (0, Rule.TIMEOUT, "no_response timeout"),
        (200, Rule.DROPPED, "no_response dropped"),
        (403, Rule.CHALLENGE, "client_error challenge"),
    ],
)
def test_the_ruling_on_a_failure(status, rule, expected):
    assert told(failure_ruling(Record(0, status, failure=rule and Failure(rule, "")))) == expected


@pytest.mark.parametrize(
    ("url", "seed", "expected"),
    [
        (f"{HOME}a", Seed.NONE, None),
        ("https://other.example/", Seed.USER, "external"),
        ("http://example.com/a", Seed.NONE, f"external other_scheme {HOME}a"),
        (HOME + "x" * 2048, Seed.NONE, "excluded url_length"),
        (f"{HOME}private", Seed.USER, "blocked_by_robots"),
        (f"{HOME}not-google", Seed.NONE, None),  # fetched, and then not listed
        (f"{HOME}tag/a", Seed.USER, "excluded pattern"),
        (f"{HOME}tag/a", Seed.START, None),
        (f"{HOME}one", Seed.NONE, None),  # fetched for its links
        (f"{HOME}logout", Seed.SITEMAP, "excluded action"),
        (f"{HOME}logout", Seed.USER, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_ruling_before_a_request(url, seed, expected):
    assert told(admission().refusal(url, seed)) == expected


@pytest.mark.parametrize(
    ("depth", "hops", "expected"),
    [(2, 20, None), (3, 0, "excluded max_depth"), (0, 21, "excluded redirect_limit")],
)
def test_what_is_out_of_reach(depth, hops, expected):
    assert told(admission(max_depth=2).out_of_reach(depth, hops)) == expected
