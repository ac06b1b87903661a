import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.robots.file import parse_robots
from crawler.robots.policy import Policy

SITE = "https://a.example"


def policy(text, agent="sitecomb"):
    return Policy(parse_robots(text.encode("utf-8", "surrogateescape")), agent)


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("Disallow:", "/a", True),
        ("Disallow: /", "", False),
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /a", "/A", True),
        ("Disallow: /a$", "/a#top", False),
        ("Disallow: /a$", "/a?", True),
        ("Disallow: /a$", "/a$", True),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /a%2A", "/a*", False),
        ("Disallow: /a%2A", "/ab", True),
        ("Disallow: a", "/a", True),
        ("Disallow: *.pdf$", "/a.pdf", False),
        ("Disallow: https://a.example/a", "/https://a.example/a", True),
        ("Disallow: //a", "//a", False),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Disallow: /*?s\nAllow: /p/ab", "/p/ab?s", True),
        ("Disallow: /a$\nAllow: /a", "/a", False),
        ("Disallow: /*?", "/a%3Fb", True),
        ("Disallow: /*%3f", "/a?b", True),
        ("Disallow: /*%3f", "/a%3Fb", False),
        ("Disallow: /%E8", "/%F8", True),
        ("Disallow: /\udce8", "/%e8", False),
        ("Disallow: /%7Ea", "/~%61", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: /a b|", "/a%20b%7c", False),
        ("Disallow: /ž", "/%c5%be", False),
        ("Disallow: /\nAllow: /d/index.html", "/d/", False),
        ("Disallow: /a\x85b", "/a", True),
        ("# note\x85Disallow: /", "/a", True),
    ],
)
def test_matching(rules, path, allowed):
    assert policy(f"User-agent: *\n{rules}").allows(SITE + path) is allowed


@pytest.mark.parametrize(
    ("names", "applies"),
    [
        ("SITECOMB", True),
        ("sitecomb/1.0", True),
        ("sitecomb*", True),
        ("sitecomb\nCrawl-delay: 1\nUser-agent: other", True),
        ("sitecomb\nUnknown: 1\n\nUser-agent: other", True),
        ("sitecomb\nDisallow:\nUser-agent: other", False),
        ("site", False),
        ("sitecomb2", False),
        ("sitecomb-news", False),
        ("*comb", False),
    ],
)
def test_choice_of_group(names, applies):
    assert policy(f"User-agent: {names}\nDisallow: /").allows(SITE) is not applies


def test_named_groups_merge_and_replace_the_wildcard():
    text = "User-agent: *\nDisallow: /a\nUser-agent: Bot\nDisallow: /b\nUser-agent: bot\nAllow: /bc"
    bot = policy(text, "BOT")
    decisions = [bot.decide(SITE + path) for path in ("/a", "/b", "/bc")]
    assert [(d.allowed, d.rule and d.rule.line, d.group.line) for d in decisions] == [
        (True, None, 3),
        (False, 4, 3),
        (True, 6, 5),
    ]
    assert (bot.token, policy(text).token, policy("").token) == ("bot", "*", None)
    assert policy("").allows(SITE)


def test_policies_that_say_the_same_have_equal_rules():
    text = "User-agent: a\nAllow: /~\nDisallow: /y\nUser-agent: b\ndisallow: /y\nAllow: /%7e\n"
    assert policy(text, "a").rules == policy(text, "b").rules
    assert policy(text, "a").rules != policy(text + "Disallow: /z", "b").rules


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("2", 2), (".5", 0.5), ("1\nCrawl-delay: 3", 3)]
    + [(value, None) for value in ("0", "-1", "nan", "inf", "1e9", "9" * 400, "soon", "")],
)
def test_crawl_delay(value, seconds):
    assert policy(f"User-agent: *\nCrawl-delay: {value}").crawl_delay == seconds


def test_a_delay_is_for_the_names_above_it():
    text = "User-agent: slow\nCrawl-delay: 30\n\nUser-agent: *\nDisallow: /a"
    assert (policy(text, "slow").crawl_delay, policy(text).crawl_delay) == (30, None)


def test_many_wildcards_do_not_stall_a_match():
    rules = policy("User-agent: *\nDisallow: /" + "*a" * 500 + "*b$")
    assert rules.allows(f"{SITE}/b{'a' * 2000}")
    assert not rules.allows(f"{SITE}/{'a' * 2000}b")


def test_thousands_of_rules_each_name_their_line():
    lines = [f"Disallow: /*?filter{n}=" if n % 2 else f"Disallow: /p{n}/" for n in range(2, 4000)]
    rules = policy("\n".join(["User-agent: *", *lines]))
    for n in range(2, 4000, 37):
        assert rules.decide(SITE + (f"/x?filter{n}=1" if n % 2 else f"/p{n}/x")).rule.line == n
    assert rules.allows(SITE + "/p3/?filter2=")


PATTERNS = st.builds(
    "{}{}{}".format, st.sampled_from("/*"), st.text("ab/?*", max_size=7), st.sampled_from(["", "$"])
)
RULES = st.lists(st.tuples(st.booleans(), PATTERNS), max_size=8)
PATHS = st.lists(st.text("ab/?", max_size=9).map("/".__add__), min_size=5)


def matches(pattern, path):
    return re.match(pattern.replace("?", r"\?").replace("*", ".*"), path)


def written(rules):
    lines = (f"{'Allow' if allow else 'Disallow'}: {pattern}" for allow, pattern in rules)
    return policy("\n".join(["User-agent: *", *lines]))


@given(RULES, PATHS, st.booleans())
def test_verdicts_equal_those_of_a_plain_reading_of_the_rfc(rules, paths, many):
    padding = [(False, f"/*unused{n}") for n in range(60 * many)]
    subject = written(rules + padding)
    for path in paths:
        hits = [(len(pattern), allow) for allow, pattern in rules if matches(pattern, path)]
        assert subject.allows(SITE + path) is max(hits, default=(0, True))[1]


@given(RULES, PATTERNS, st.text("ab/", max_size=3))
def test_a_governing_rule_matches_whatever_the_pattern_does(rules, pattern, filler):
    path = pattern.replace("*", filler).removesuffix("$")
    rule = written([*rules, (True, pattern)]).governing(pattern)
    assert not path.startswith("/") or matches(rule.pattern, path)


def test_google_s_ad_crawlers_obey_only_their_own_name():
    assert policy("User-agent: *\nDisallow: /", "AdsBot-Google").allows(f"{SITE}/a")
    assert not policy("User-agent: adsbot-google\nDisallow: /", "AdsBot-Google").allows(f"{SITE}/a")
