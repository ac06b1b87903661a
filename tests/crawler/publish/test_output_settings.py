import pytest

from crawler.errors import UsageError
from crawler.publish.layout import entry_decorator, make_layout
from crawler.settings.load import load_settings
from sitemap_writer import Entry

SITE = "https://example.com/"


def output(**flags):
    return load_settings({k.replace("_", "-"): v for k, v in flags.items()}, None, {}).output


def test_the_first_section_that_matches_takes_a_url():
    rules = {"sorted": "*?sort=", "blog": ["/blog/", "/žurnál/"]}
    layout = make_layout(output(section=rules), [], SITE)
    paths = ["/blog/a", "/blog/?x=1&sort=up", "/žurnál/1", "/shop/", ""]
    found = [layout.section_of(f"https://example.com{path}") for path in paths]
    assert found == ["blog", "sorted", "blog", "", ""]


def test_added_sitemaps_may_be_paths_or_lack_a_scheme():
    given = ["/blog/map.xml", "cdn.example.com/a.txt", "//cdn.example.com/b.xml"]
    assert make_layout(output(add_sitemap=given), ["google"], SITE).extra_sitemaps == (
        "https://example.com/blog/map.xml",
        "https://cdn.example.com/a.txt",
        "https://cdn.example.com/b.xml",
    )


@pytest.mark.parametrize(
    ("path", "priority", "changefreq"),
    [("", 1.0, None), ("/blog/a", 0.8, "daily"), ("/x?page=2", 0.0, None), ("/x", None, None)],
)
def test_hints_go_by_pattern(path, priority, changefreq):
    rules = ["/$=1", "/blog/ = 0,8", "*?page==0", "/blog/a=0.1"]
    decorate = entry_decorator(output(priority=rules, changefreq={"/blog/": "Daily"}))
    entry = decorate(Entry(f"https://example.com{path}"))
    assert (entry.priority, entry.changefreq) == (priority, changefreq)


def test_no_rules_need_no_decorator():
    assert entry_decorator(output()) is None


@pytest.mark.parametrize(
    ("flags", "engine", "message"),
    [
        ({"section": "/blog/"}, "google", "NAME=PATTERN"),
        ({"section": "my blog=/blog/"}, "google", "section name"),
        ({"section": "a=re:("}, "google", "regular expression"),
        ({"priority": "/=2"}, "google", "from 0 to 1"),
        ({"priority": "0.5"}, "google", "PATTERN=N"),
        ({"changefreq": "/=dayly"}, "google", "Did you mean 'daily'"),
        ({"add_sitemap": "/sitemap.xml"}, "google", "lists itself"),
        ({"add_sitemap": "other.xml"}, "google", "web address"),
        ({"add_sitemap": "ftp://example.com/a.xml"}, "google", "web address"),
        ({"format": "html", "html_template": "missing.j2"}, "google", "cannot be read"),
        ({"format": "rss,html"}, "yandex", "--format: xml, txt"),
        ({"format": "txt"}, "seznam", "seznam reads none"),
    ],
)
def test_bad_settings_are_refused(flags, engine, message):
    with pytest.raises(UsageError, match=message):
        make_layout(output(**flags), [engine], SITE)


def test_a_template_is_tried_at_once(tmp_path):
    (tmp_path / "map.j2").write_text("{{ titel }}")
    with pytest.raises(UsageError, match="titel"):
        make_layout(output(format="html", html_template=str(tmp_path / "map.j2")), [], SITE)
