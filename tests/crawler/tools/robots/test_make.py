import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import RobotsError
from crawler.robots.agents.access import who_may_crawl
from crawler.robots.file import parse_robots
from crawler.robots.policy import Policy
from crawler.tools.robots.lint.report import check_robots
from crawler.tools.robots.make import Preset, make_robots

SITEMAP = "https://a.example/sitemap.xml"
AI = {"ai-training", "ai-mixed", "ai-search", "ai-user"}


def test_the_default_allows_all():
    assert make_robots() == "User-agent: *\nDisallow:\n"


def test_paths_signal_and_sitemap():
    text = make_robots(
        disallow=[" /cart/", "/cart/"],
        allow=["/cart/help"],
        content_signal="Search = YES,ai-train=no",
        sitemaps=[SITEMAP],
    )
    assert text == (
        "User-agent: *\nContent-Signal: search=yes, ai-train=no\n"
        f"Allow: /cart/help\nDisallow: /cart/\n\nSitemap: {SITEMAP}\n"
    )


@pytest.mark.parametrize(
    ("preset", "closed"),
    [
        (Preset.ALLOW_ALL, set()),
        (Preset.BLOCK_AI_TRAINING, {"ai-training", "ai-mixed"}),
        (Preset.BLOCK_AI, AI),
        (Preset.STAGING, AI | {"search"}),
    ],
)
def test_whom_each_preset_shuts_out(preset, closed):
    for row in who_may_crawl(parse_robots(make_robots(preset).encode())):
        assert row.access == ("none" if row.crawler.purpose in closed else "all")


def test_named_groups_repeat_the_common_rules_and_bans_have_no_holes():
    text = make_robots(Preset.BLOCK_AI_TRAINING, disallow=["/cart/"], allow=["/cart/help"])
    file = parse_robots(text.encode())
    named = Policy(file, "OAI-SearchBot")
    assert (named.token, named.rules) == ("oai-searchbot", Policy(file, "Googlebot").rules)
    assert not Policy(file, "GPTBot").allows("https://a.example/cart/help")


@pytest.mark.parametrize(
    ("given_input", "cause"),
    [
        ({"disallow": ["/a\nAllow:/b"]}, "invisible"),
        ({"disallow": ["/a\u2028b"]}, "invisible"),
        ({"disallow": ["/#a"]}, "%23"),
        ({"disallow": ["/a /b"]}, "one path"),
        ({"disallow": [""]}, "empty"),
        ({"disallow": ["cart"]}, "Disallow: /cart"),
        ({"disallow": ["https://a.example/cart"]}, "Disallow: /cart"),
        ({"disallow": ["/"]}, "staging preset"),
        ({"disallow": ["/a"], "allow": ["/a"]}, "never applies"),
        ({"content_signal": "search=maybe"}, "yes or no"),
        ({"content_signal": "ai-trian=no"}, "ai-train"),
        ({"content_signal": "search=yes,search=no"}, "two values"),
        ({"content_signal": "search=yes,\nai-train=no"}, "invisible"),
        ({"content_signal": ""}, "no key=value"),
        ({"sitemaps": ["sitemap.xml"]}, "whole address"),
        ({"sitemaps": [SITEMAP + "\rDisallow:/"]}, "whole address"),
    ],
)
def test_bad_input_is_refused_with_its_cause(given_input, cause):
    with pytest.raises(RobotsError, match=cause):
        make_robots(**given_input)


@given(
    st.sampled_from(Preset),
    st.lists(st.text("abž%?=:*.", max_size=5).map("/p{}/".format), max_size=4),
    st.sampled_from([None, "ai-train=no", "/blog/ search=yes, use=full"]),
)
def test_sound_input_makes_a_file_without_errors_or_warnings(preset, folders, signal):
    allow = [f"{folder}public-file" for folder in folders]
    text = make_robots(
        preset, disallow=folders, allow=allow, content_signal=signal, sitemaps=[SITEMAP]
    )
    codes = {each.code for each in check_robots(text.encode()).findings if each.severity != "note"}
    assert codes == ({"site-blocked"} if preset is Preset.STAGING else set())


@given(st.text(max_size=6).map("/".__add__))
def test_any_path_is_refused_or_becomes_exactly_one_rule(path):
    try:
        text = make_robots(disallow=[path])
    except RobotsError as error:
        assert str(error).isprintable()
    else:
        assert len(text.splitlines()) == 2
        assert parse_robots(text.encode()).lines[1].value == path.strip(" ")
