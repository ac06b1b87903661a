import re

import pytest

from crawler.robots.agents.access import who_may_crawl
from crawler.robots.agents.directory import Purpose, directory
from crawler.robots.file import agent_token, parse_robots
from crawler.robots.policy import Policy
from crawler.robots.rules import RobotsRules


def table(text):
    rows = who_may_crawl(parse_robots(text.encode()))
    return {row.crawler.token: (row.access, row.group, row.line) for row in rows}


def test_the_directory_is_dated_and_holds_distinct_bare_tokens_for_every_purpose():
    tokens = [crawler.token.lower() for crawler in directory().crawlers]
    assert re.fullmatch(r"\d{4}-\d\d", directory().as_of)
    assert tokens == list(dict.fromkeys(map(agent_token, tokens)))
    assert {crawler.purpose for crawler in directory().crawlers} == set(Purpose)


@pytest.mark.parametrize(
    ("rules", "access"),
    [
        ("Disallow:", "all"),
        ("Disallow: admin", "all"),
        ("Disallow: /\nAllow: /", "all"),
        ("Disallow: /a", "part"),
        ("Disallow: /\nAllow: /$", "part"),
        ("Disallow: /", "none"),
        ("Disallow: *", "none"),
        ("Disallow: /*\nAllow: /", "none"),
    ],
)
def test_access(rules, access):
    assert table(f"User-agent: *\n{rules}")["SeznamBot"] == (access, "*", 1)


def test_a_crawler_falls_back_to_its_family_name():
    text = "User-agent: Yandex\nUser-agent: Googlebot\nDisallow: /\nUser-agent: Googlebot-News"
    rows = table(text)
    assert rows["YandexBot"] == ("none", "yandex", 1)
    assert rows["Googlebot-Image"] == ("none", "googlebot", 2)
    assert rows["Googlebot-News"] == ("all", "googlebot-news", 4)
    assert rows["Bingbot"] == ("all", None, None)
    assert not Policy(parse_robots(text.encode()), "googlebot-image").allows("https://a.cz/")


@pytest.mark.parametrize(
    ("engine", "names", "blocked"),
    [
        ("yandex", "* Yandex YandexBot", "YandexBot"),
        ("yandex", "* Yandex", "Yandex"),
        ("bing", "* msnbot bingbot", "bingbot"),
        ("bing", "* msnbot", "msnbot"),
    ],
)
def test_a_crawl_lists_by_the_group_that_the_engine_obeys(engine, names, blocked):
    text = "".join(f"User-agent: {n}\nDisallow: /{n.strip('*')}$\n" for n in names.split())
    rules = RobotsRules(parse_robots(text.encode()), [engine])
    assert [n for n in names.split() if rules.forbids_listing(f"https://a.cz/{n}")] == [blocked]
