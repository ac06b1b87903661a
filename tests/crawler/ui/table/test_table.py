"""One crawl, shown by the app and by its report, which must agree."""

import csv
import io
import re
from urllib.parse import urlencode

import pytest
from python_calamine import CalamineWorkbook

from tests.support.command import queued, wait_until
from tests.support.site import Reply, Site, page, redirect

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=30_000)  # a busy machine is no failure

ROUTE = "/sites/shop/urls"
ITEMS = [f"/shop/tea/{n}" for n in range(130)]
CAJ, YOLKA = "/shop/%C4%8Daj", "/shop/%D1%91%D0%BB%D0%BA%D0%B0%20x?from=a/b"
AWAY = "https://elsewhere.example/a"
CUP, POT = "/shop/cups/1", "/shop/pots/1"
ON_SCREEN = """async params => {
  const found = await TableSource.select(UrlFilters.forSource(params), {});
  return (await found.rows(0, 1000)).map(row => row.url.replace(Data.summary.origin, ""));
}"""
CHOICES = [
    ({"verdict": "left-out", "sort": "-status"}, ["/gone", "/old", "/private"]),
    ({"status": "none"}, ["/private"]),
    ({"status": "300-"}, ["/old", "/gone"]),
    ({"status": "x"}, []),
    ({"depth": "0", "time": "0-"}, ["/"]),
    ({"health": "broken"}, ["/gone"]),
    ({"change": "added", "q": "cup"}, [CUP]),
    ({"check": "broken-link"}, ["/"]),
    ({"folder": "/shop/", "own": "yes"}, ["/shop/", CAJ, YOLKA]),
    ({"folder": "/shop/", "except": "tea/ pots/"}, ["/shop/", CAJ, YOLKA, CUP]),
    ({"q": "ZELENY caj"}, [CAJ]),
    ({"q": "HOST/shop/čaj#reviews"}, [CAJ]),
    ({"q": f"http://HOST{CAJ}"}, [CAJ]),
    ({"q": "https://HOST/shop/ёлка x?from=a/b"}, [YOLKA]),
    ({"q": "HOST/shop/tea/12#top"}, [ITEMS[12], *ITEMS[120:]]),
    ({"q": f"{AWAY}#b"}, [AWAY]),
    ({"url.is": "http://HOST"}, ["/"]),
    ({"h1.has": "ЁЛК"}, [YOLKA]),
    ({"folder": "/shop/", "title.lacks": "tea", "title.not": "shop"}, [CAJ, YOLKA, CUP, POT]),
    ({"description.empty": "no"}, [CAJ]),
    ({"title.empty": "yes", "gone.has": "x", "sort": "gone"}, ["/old", "/gone", "/private"]),
    ({"title_length.min": "8", "title_pixels.max": "120"}, [CAJ]),
    ({"unique_outlinks.is": "135"}, ["/shop/"]),
    ({"extracted.cena.min": "99.5", "sort": "-extracted.cena"}, [CAJ, CUP, YOLKA]),
    ({"extracted.cena.empty": "no", "sort": "extracted.cena"}, [YOLKA, CUP, CAJ, POT]),
    ({"extracted.cena.empty": "no", "sort": "title"}, [POT, CAJ, CUP, YOLKA]),
]


def priced(title, price, head=""):
    return page(title=title, text=f"It costs <b>{price}</b>", head=f'<meta charset="utf-8">{head}')


@pytest.fixture(scope="module")
def shop(app):
    site = Site(
        {path: page(title=f"Tea {n}", text=f"Leaf {n}") for n, path in enumerate(ITEMS)}
        | {
            "/robots.txt": Reply("User-agent: *\nDisallow: /private"),
            "/": page("/shop/", "/old", "/gone", "/private", AWAY, title="Home"),
            "/shop/": page("/", CAJ, YOLKA, CUP, POT, *ITEMS, title="Shop"),
            "/old": redirect("/shop/"),
            CAJ: priced("Čaj zelený", "1 299 Kč", '<meta name="description" content="Sencha">'),
            YOLKA: priced("Ёлка", "99,50 ₽"),
            CUP: priced("Cup", "$250"),
            POT: priced("=1+1", "Ask us"),
        }
    )
    app.sitecomb("crawl", "--config", app.add_site("shop", site), "--audit", "--extract", "cena=b")
    site.close()
    app.sitecomb("report", "report", "--state", "shop/state.db")
    return site


@pytest.fixture(params=["app", "report"])
def tab(request, app, browser, shop):
    if request.param == "app":
        with app.tab(browser, "?site=shop#urls") as opened:
            yield opened
    else:
        with browser.new_context(offline=True) as context:
            opened = context.new_page()
            opened.goto(f"{(app.folder / 'report' / 'index.html').as_uri()}#urls")
            yield opened


def paths(tab):
    return tab.locator("[role=gridcell] .subject")


def read_csv(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def downloaded(tab, name):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=f"Download {name}").click()
    return download.value.path()


def whole(app, route=ROUTE, **params):
    wait_until(lambda: app.get(route, **params)["progress"] is None)
    return app.get(route, **params)


def test_any_column_is_shown_filtered_sorted_and_downloaded(tab, shop):
    expect(tab.get_by_role("status")).to_have_text("139 URLs")
    host = shop.origin.removeprefix("http://")
    for params, expected in CHOICES:
        given = {name: value.replace("HOST", host) for name, value in params.items()}
        assert tab.evaluate(ON_SCREEN, given) == expected, params

    tab.get_by_role("grid").press("End")
    expect(tab).to_have_url(re.compile(r"row=1\d\d"))
    tab.reload()
    expect(paths(tab).last).to_have_text(ITEMS[-1])
    tab.evaluate("Views.add('blank', { draw: () => '' }); location.hash = '#blank'")
    expect(tab.get_by_role("grid")).to_be_hidden()
    tab.go_back()
    expect(paths(tab).get_by_text(ITEMS[-2])).to_be_in_viewport()

    tab.evaluate("location.hash = '#urls?columns=status'")
    expect(tab.get_by_role("columnheader")).to_have_count(2)
    tab.get_by_role("button", name="Columns").click()
    tab.get_by_label("H1-1", exact=True).check()
    tab.get_by_role("button", name="Add a filter").click()
    tab.get_by_label("Column").select_option(label="cena")
    tab.get_by_label("Condition").select_option(label="is not empty")
    tab.get_by_role("button", name="Apply").click()
    tab.get_by_role("button", name="cena", exact=True).click()
    expect(paths(tab).nth(1)).to_have_text(CUP)
    assert read_csv(downloaded(tab, "CSV").read_bytes()) == [
        ["Address", "Status Code", "H1-1", "cena"],
        [shop.origin + YOLKA, "200", "Ёлка", "99,50 ₽"],
        [shop.origin + CUP, "200", "Cup", "$250"],
        [shop.origin + CAJ, "200", "Čaj zelený", "1 299 Kč"],
        [shop.origin + POT, "200", "'=1+1", "Ask us"],
    ]

    tab.set_viewport_size({"width": 360, "height": 740})
    expect(tab.get_by_role("gridcell", name="$250")).to_be_in_viewport(ratio=0.99)
    expect(paths(tab).first).to_be_in_viewport(ratio=0.99)


def test_the_app_searches_the_text_and_acts_on_selected_rows(app, browser, shop):
    with app.tab(browser, "?site=shop#urls?q=home") as tab:
        tab.evaluate("""() => {
          Urls.actions.push({ label: "Name", run: async (urls) => urls.join(" ") });
          location.hash = "#urls?columns=words";
        }""")
        tab.get_by_label("Where to search").select_option("text")
        tab.get_by_role("searchbox").fill("IT COSTS")
        expect(tab.locator("[role=grid] mark")).to_have_text(["It costs"] * 4)
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(tab, "Excel").read_bytes()))
        headings, *rows = sheet.get_sheet_by_index(0).to_python()
        assert (headings, len(rows)) == (["Address", "Word Count", "Matches", "Context"], 4)
        assert "It costs $250" in rows[2][3]

        for key in ("Space", "ArrowDown", "ArrowDown", "Shift+ArrowDown"):
            tab.get_by_role("grid").press(key)
        expect(tab.get_by_role("row", selected=True)).to_have_count(3)
        tab.get_by_role("button", name="Name").click()
        named = " ".join(shop.origin + path for path in (CAJ, CUP, POT))
        expect(tab.locator("footer.selected .remark")).to_have_text(named)

        tab.get_by_label("Where to search").select_option("lacks")
        expect(tab.get_by_role("status")).to_have_text("132 URLs")
        tab.get_by_role("grid").press("Control+a")
        expect(tab.get_by_text("132 URLs selected")).to_be_visible()

        # Taller than any browser lets an element be.
        tab.evaluate("""() => {
          const rows = async (start, count) =>
            Array.from({ length: count }, (_, n) => ({ url: `/${start + n + 1}` }));
          const grid = Grid.create({ label: "Tall", onMove() {} });
          document.querySelector(".grid").replaceWith(grid.element);
          return grid.show({ total: 5e6, rows }, [Columns.drawn({ key: "url" })], "", 0);
        }""")
        tab.get_by_role("grid").evaluate("grid => grid.scrollTop = 1e9")
        expect(paths(tab).get_by_text("/5000000")).to_be_in_viewport(ratio=1)


def test_a_download_has_the_cells_of_the_export(app, shop):
    app.sitecomb("export", "pages", "-o", "pages.csv", "--state", "shop/state.db")
    exported = read_csv((app.folder / "pages.csv").read_bytes())
    ours = read_csv(app.request("GET", f"/api{ROUTE}.csv").body)
    assert [row[:-3] for row in ours] == exported
    assert ours[0][-3:] == ["Findings", "Health", "Change"]


@pytest.mark.parametrize(
    ("ending", "params", "cause"),
    [
        ("", {"words.min": "many"}, "“many” is not a number"),
        ("", {"start": "-1"}, "not understood"),
        ("", {"q": "a " * 200}, "Use fewer"),
        ("", {"text": "a" * 2001}, "over 2,000 characters"),
        (".csv", {"columns": "url,nothing"}, "no column named 'nothing'"),
    ],
)
def test_a_bad_question_is_told_why(app, shop, ending, params, cause):
    whole(app)
    answer = app.request("GET", f"/api{ROUTE}{ending}?{urlencode(params)}")
    assert (answer.status, cause in answer.body.decode()) == (400, True)


def test_the_rows_follow_a_crawl_that_is_stopped_and_resumed(app, serve):
    def verdicts(**params):
        answer = whole(app, "/sites/slow/urls", **params)
        place = [column["key"] for column in answer["columns"]].index("verdict")
        return [row[place] for row in answer["rows"]], answer["version"]

    site = serve({"/": page("/a", title="Hello, sesame-1234"), "/a": page(title="A", delay=30)})
    config = app.add_site("slow", site, f'header = ["X-Key: sesame-1234", "Referer: {site.url}"]')
    running = app.sitecomb.start("crawl", "--config", config)
    try:
        state = app.folder / "slow" / "state.db"
        wait_until(lambda: site.hits["/a"] and queued(state) == [f"{site.origin}/a"])
        so_far, version = verdicts()
    finally:
        running.terminate()
        running.communicate()
    assert so_far == ["listed", "queued"]
    site.routes["/a"] = page(title="A")
    app.sitecomb("crawl", "--config", config)
    assert verdicts(version=version) == (so_far, version)
    assert verdicts()[0] == ["listed", "listed"]
    for ending in ("", ".csv"):
        sent = app.request("GET", f"/api/sites/slow/urls{ending}").body.decode()
        assert ("Hello, •••" in sent, "sesame" in sent, site.url in sent) == (True, False, True)
