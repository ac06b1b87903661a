"""A folder's `_redirects` and `_headers`."""

import pytest

from crawler.net.folder import Folder
from crawler.net.hosting.headers import Headers
from crawler.net.hosting.redirects import Redirects
from tests.support.site import page

SITE = "https://shop.test"
REDIRECTS = """\
# moved
/old        /new/   # no status
/čaj\t/tea\t302
/news/*     /blog/:splat  308
/:year/:month/x/:slug  /blog/:year-:month/:slug
/store id=:id  /item/:id  301
/kept       /new/
/hidden     /new/  301!
/slash      /slash/  301!
/gone       /404.html  410
/lang       /de/  302  Language=de
/admin/*    200!  Role=admin
/api/*      https://api.test/:splat  200
/alias      /docs  200
http://shop.test/*       https://shop.test/:splat  301!
https://old.test/*       https://shop.test/:splat  301!
https://shop.test/whole  https://other.test/#top
/shut/*     /404.html  404
/*          /index.html  200
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    for name in ("index", "kept", "hidden", "lang", "slash/index", "docs/index", "admin/index"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / f"{name}.html").touch()
    (root / "_redirects").write_text(REDIRECTS, "utf-8-sig", newline="\r\n")
    return root


@pytest.mark.parametrize(
    ("path", "status", "result"),
    [
        ("/old", 301, "/new/"),
        ("/old/?a=1", 301, "/new/?a=1"),
        ("/%c4%8daj", 302, "/tea"),
        ("/news/a/b/", 308, "/blog/a/b/"),
        ("/news", 308, "/blog/"),
        ("/2020/05/x/kettle", 301, "/blog/2020-05/kettle"),
        ("/store?id=7", 301, "/item/7"),
        ("/kept", 200, "kept.html"),
        ("/hidden", 301, "/new/"),
        ("/slash", 301, "/slash/"),
        ("/slash/", 200, "slash/index.html"),
        ("/gone", 410, ""),
        ("/lang", 200, "lang.html"),
        ("/admin/", 200, "index.html"),
        ("/api/v1", 302, "https://api.test/v1"),
        ("/alias", 200, "docs/index.html"),
        ("/whole", 301, "https://other.test/"),
        ("/shut/a", 404, ""),
        *[(path, 200, "index.html") for path in ("/Old", "/newsletter", "/store", "/")],
    ],
)
def test_the_first_rule_that_matches_decides(folder, path, status, result):
    route = Folder(f"{SITE}/", folder).route(SITE + path)
    found = route.file.relative_to(folder).as_posix() if route.file else route.location
    assert (route.status, found.removeprefix(SITE)) == (status, result)


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("/", []),
        ("/docs/v1/a", ["noindex", "noarchive"]),
        ("/docs/latest/a", []),
        ("/files/a.pdf?x=1", ["files/a: none"]),
    ],
)
def test_every_header_rule_that_matches_counts(path, values):
    headers = Headers(
        "https://:project.pages.dev/*\n  X-Robots-Tag: none\n"
        "/docs/*\n  # old ones\n  X-Robots-Tag: noindex\n\n"
        "https://shop.test/docs/:version/a\nx-robots-tag:noarchive\n"
        "/docs/latest/*  # but\n\t! X-Robots-Tag\n"
        "/*.pdf\n  X-Robots-Tag: :splat: none\n"
    )
    assert headers.problems == []
    assert headers.for_url(SITE + path).getall("X-Robots-Tag", []) == values


def test_lines_that_cannot_be_read_are_named_and_change_nothing():
    lines = "/a", "a /b", "/a b", "/a /b 30", "/a /b 301 x", "/a?x=1 /b", "/a,/b,301", "/a /b !"
    redirects = Redirects("\n".join(lines))
    assert [number for number, _ in redirects.problems] == [*range(1, len(lines) + 1)]
    assert redirects.apply(f"{SITE}/a", has_file=False) is None
    headers = Headers("A: 1\n/*\n  B 2\n  C: 3\ndocs/*\n  D: 4\n/* E: 5\n  F: 6")
    assert [number for number, _ in headers.problems] == [1, 3, 5, 7]
    assert dict(headers.for_url(f"{SITE}/")) == {"C": "3"}


def test_changed_rules_count_on_the_next_run(sitecomb):
    (root := sitecomb.folder / "public").mkdir()
    (root / "index.html").write_text(page("/a", "/b", "/c", "/typo", text="Welcome in.").body)
    for name, words in {"a": "Apples", "b": "Beans", "c": "Corn"}.items():
        (root / f"{name}.html").write_text(page(title=words, text=f"All about {words}.").body)
    line = "./public", "--public-url", SITE, "--force"
    sitecomb.crawl(*line)
    assert sitecomb.listed() == {"/", "/a", "/b", "/c"}

    (root / "_headers").write_text("/a\n  X-Robots-Tag: noindex\n")
    (root / "_redirects").write_text("/b /c 301!\noops\n/* /index.html 200\n")
    assert sitecomb.crawl(*line).err.count("_redirects, line 2 is ignored") == 1
    assert sitecomb.listed() == {"/", "/c"}

    (root / "_headers").unlink()
    sitecomb.crawl(*line)
    assert sitecomb.listed() == {"/", "/a", "/c"}
