import pytest

from crawler.page.soft404 import learn, may_say_not_found, probe_urls, says_not_found, signature

BASE = "https://site.example/"
STAMPS = [
    {"id": "9f1c22ab77e0", "time": "2026-05-28T10:00:01Z"},
    {"id": "0be1f5a3c9d4", "time": "2026-05-28T10:00:02Z"},
    {"id": "77aa01bcde92", "time": "2026-05-29T09:13:44Z"},
]


def signed(template, url, stamp):
    path = "/" + url.removeprefix(BASE)
    return signature(url, "Acme", template.format(url=url, path=path, name=path[1:], **stamp))


def test_probes_are_stable_distinct_and_under_the_base():
    first, second = probe_urls(BASE + "docs/")
    assert (first, second) == probe_urls(BASE + "docs/")
    assert first != second
    assert first.startswith(BASE + "docs/")
    assert second.startswith(BASE + "docs/")


@pytest.mark.parametrize("missing", ["old/page.html", "p?id=7", "a", "here", "acme/"])
@pytest.mark.parametrize(
    "template",
    [
        "Nothing here, try a search",
        "We have no {path} here. Request ID: {id} at {time}",
        "{url} is gone ({id})",
        "Nothing called '{name}' lives here",
        "Whoops {path} " + "and a long list of suggestions " * 200 + "{time}",
    ],
    ids=range(5),
)
def test_missing_pages_match_the_probes(template, missing):
    first, second = probe_urls(BASE)
    learnt = learn(signed(template, first, STAMPS[0]), signed(template, second, STAMPS[1]))
    assert learnt == signed(template, BASE + missing, STAMPS[2])


@pytest.mark.parametrize(
    ("probe_text", "target", "text"),
    [
        ("Product", "p/7", "Product 7"),
        ("Product 0", "p?id=7", "Product 7"),
        ("Profile of", "u/ann", "Profile of Ann"),
        ("", "about", "About"),
    ],
)
def test_real_pages_that_differ_by_a_number_or_name_do_not_match(probe_text, target, text):
    assert signature(probe_urls(BASE)[0], "", probe_text) != signature(BASE + target, "", text)


def test_nothing_is_learnt_from_probes_that_differ():
    first, second = probe_urls(BASE)
    assert learn(signature(first, "", "Cats"), signature(second, "", "Dogs")) is None


def test_an_app_shell_teaches_nothing():
    for text in ("", "Loading…", "You need to enable JavaScript to run this app."):
        assert learn(*(signature(url, "Acme", text) for url in probe_urls(BASE))) is None


def test_the_home_page_is_never_its_own_copy():
    learnt = learn(*(signature(url, "Acme", "Welcome") for url in probe_urls(BASE)))
    assert signature(BASE + "gone", "Acme", "Welcome") == learnt
    assert signature(BASE, "Acme", "Welcome") != learnt


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("404 Not Found", ""),
        ("Page not found | Acme", "Try the search."),
        ("Acme - Page Not Found", "Try the search."),
        ("Acme", "Oops! That page can’t be found. Try a search."),
        ("Acme", "Sorry, the page you are looking for does not exist."),
        ("Acme", "Product not found"),
        ("404", "We looked, but the page was not found."),
        ("Error 404", "Go home"),
        ("Seite nicht gefunden", "Zur Startseite"),
        ("Página no encontrada", ""),
        ("ページが見つかりません", ""),
    ],
)
def test_says_not_found(title, text):
    assert says_not_found(title, text)
    assert may_say_not_found(title, f"Menu\0{text}")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Product 404", "A fine lamp."),
        ("Page 404", "Items 4031 to 4040"),
        ("Blog - Page 404", "Older posts"),
        ("404", "Room 404 has a sea view."),
        ("How to fix 404 Not Found errors", "Start with the logs."),
        ("404 Not Found - HTTP | Docs", "This status code indicates a missing resource."),
        ("404 Not Found", "A history of the web's best-known error. " * 30),
        ("Lost and not found", "A novel."),
        ("Errors", "Not found errors are logged."),
    ],
)
def test_does_not_say_not_found(title, text):
    assert not says_not_found(title, text)
