import csv
import io
import re

import pytest

from crawler.store.database import open_store
from crawler.store.notes import CrawlNote
from crawler.web.limits import Limits
from crawler.web.write import write_report

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
expect.set_options(timeout=30_000)  # a busy machine is no failure


def paths(tab):
    return tab.locator("[role=gridcell] .subject")


def section(tab, heading):
    return tab.locator("dialog section", has=tab.get_by_role("heading", name=heading))


def rewrite(shop, folder, **limits):
    with open_store(shop.state) as store:
        return write_report(store, store.load(CrawlNote), folder, Limits(**limits))


def test_search_filter_sort_and_open_a_row(visit, shop):
    tab = visit("urls")
    expect(tab.get_by_role("status")).to_have_text("309 URLs")
    assert paths(tab).count() < 40

    search = tab.get_by_role("searchbox")
    for words in ("CRÈME", "café", f"{shop.origin}/caf%C3%A9"):
        search.fill("no such page")
        expect(tab.get_by_text("No URL matches")).to_be_visible()
        search.fill(words)
        expect(paths(tab)).to_have_text(["/café"])

    tab.get_by_role("button", name="Clear filters").click()
    tab.get_by_label("Verdict").select_option("left-out")
    tab.get_by_role("button", name="Status").click()
    expect(paths(tab)).to_have_text(["/leaving", "/gone", "/old", "/private"])
    tab.get_by_role("button", name="Status").click()
    tab.reload()
    expect(paths(tab)).to_have_text(["/private", "/old", "/gone", "/leaving"])

    paths(tab).get_by_text("/old").click()
    expect(tab.locator("dialog .verdict")).to_contain_text("Redirected, so not in the sitemap")
    expect(tab.locator("dialog .verdict")).to_contain_text("HTTP 301")
    tab.locator("dialog .verdict").get_by_role("link", name="/shop/").click()
    expect(section(tab, "Click path").get_by_role("link")).to_have_text(["/", "/shop/"])
    expect(section(tab, "Outlinks").get_by_role("listitem")).to_have_count(20)
    section(tab, "Outlinks").get_by_role("button", name="Show more (280 left)").click()
    expect(section(tab, "Outlinks").get_by_role("listitem")).to_have_count(40)
    tab.go_back()
    expect(tab.locator("dialog h2")).to_have_text("/old")


def test_the_keyboard_reaches_the_last_row_and_closes_it(visit):
    tab = visit("urls?q=product&sort=title")
    expect(tab.get_by_role("status")).to_have_text("300 URLs")
    tab.get_by_role("button", name="Download CSV").focus()
    for key in ("Tab", "End", "ArrowUp", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("dialog h2")).to_have_text("Product 298")
    expect(section(tab, "Inlinks").get_by_role("listitem")).to_have_text(["/shop/“link”"])
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("dialog")).to_be_hidden()
    expect(tab.get_by_role("grid")).to_be_focused()
    expect(tab).to_have_url(re.compile(r"#urls\?q=product&sort=title&row=\d+$"))


def test_every_mark_of_a_chart_leads_to_the_rows_that_it_counts(visit):
    tab = visit()
    expect(tab.locator(".trend .point")).to_have_count(2)
    expect(tab.locator(".change", has_text="removed")).to_contain_text("/leaving")
    tab.get_by_text("Each run's changes").click()
    expect(tab.locator(".runs li").first).to_contain_text("305 listed, 0 added, 1 removed")
    marks = tab.locator(":is(.bar, .column, .change, .figure)[href^='#urls']").evaluate_all(
        "marks => marks.map(mark => [mark.href, mark.querySelector('b, .count').textContent])"
    )
    assert len(marks) >= 15
    for address, count in marks:
        tab.goto(address)
        expect(tab.get_by_role("status")).to_have_text(re.compile(f"^{count} URLs?$"))


def test_a_finding_opens_to_its_advice_and_the_pages_to_edit(visit):
    tab = visit()
    tab.locator(".priority", has_text="Broken link").click()
    check = tab.locator(".check[open]")
    expect(check).to_contain_text("How to fix it")
    finding = check.get_by_role("listitem").filter(has_text="HTTP 404")
    finding.get_by_text("Edit /markup").click()
    expect(finding.get_by_role("link")).to_have_text(["/gone", "/markup"])
    check.get_by_role("link", name="Show the pages to edit").click()
    expect(paths(tab)).to_have_text(["/", "/markup"])


def test_the_structure_opens_folder_by_folder(visit):
    tab = visit("structure")
    tab.locator(".entry", has_text="shop/").click()
    expect(tab.locator(".entry .count")).to_have_text(["200", "100", "1"])
    tea, cups = (tab.locator(".tile", has_text=name).bounding_box() for name in ("tea/", "cups/"))
    ratio = tea["width"] * tea["height"] / (cups["width"] * cups["height"])
    assert ratio == pytest.approx(2, rel=0.02)
    tab.locator(".trail a").first.click()
    tab.locator(".legend a", has_text="Broken").click()
    expect(paths(tab)).to_have_text(["/leaving", "/gone"])


def test_crawled_markup_stays_text(visit, shop):
    tab = visit("urls?q=markup")
    expect(tab.locator("[role=gridcell] .remark")).to_have_text(shop.markup)
    paths(tab).click()
    expect(tab.locator("dialog h2")).to_have_text(shop.markup)
    expect(section(tab, "Facts").locator("dd", has_text=shop.markup)).to_have_count(3)
    expect(section(tab, "Outlinks")).to_contain_text(f"“{shop.markup}” · ugc")
    schemes = tab.evaluate("[...document.links].map(link => link.protocol)")
    assert set(schemes) == {"file:", "http:"}
    section(tab, "Outlinks").get_by_role("link", name="/gone").click()
    expect(section(tab, "Inlinks")).to_contain_text(shop.markup)
    expect(tab.locator("main, dialog").locator("img, script")).to_have_count(0)
    assert tab.evaluate("window.ran") is None
    assert tab.evaluate("Dom.outward('javascript:window.ran=1').tagName") == "SPAN"


def test_the_policy_refuses_markup_even_from_our_own_scripts(browser, shop):
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.goto(shop.index.as_uri())
        with pytest.raises(Exception, match="TrustedHTML"):
            tab.evaluate("document.body.innerHTML = '<b>markup</b>'")


def test_the_download_holds_the_filtered_rows_and_no_formula(visit, shop):
    tab = visit("urls?depth=1&status=200")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download CSV").click()
    content = download.value.path().read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert {row["Address"].removeprefix(shop.origin): row["Title 1"] for row in rows} == {
        "/shop/": "Shop",
        "/markup": shop.markup,
        "/formula": '\'=SUM(1,"2")',
        "/caf%C3%A9": "Crème brûlée",
        "/private": "Private",
    }


def test_it_fits_a_phone_and_follows_the_theme(visit):
    tab = visit()
    tab.set_viewport_size({"width": 360, "height": 740})
    for view in ("Findings", "URLs", "Structure", "Overview"):
        tab.get_by_role("navigation").get_by_role("link", name=view).click()
        expect(tab.locator("nav [aria-current]")).to_have_text(view)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    light = tab.evaluate("getComputedStyle(document.body).backgroundColor")
    tab.emulate_media(color_scheme="dark")
    expect(tab.get_by_label("Dark theme")).to_have_attribute("aria-pressed", "true")
    expect(tab.locator("body")).not_to_have_css("background-color", light)
    tab.get_by_label("Dark theme").click()
    expect(tab.locator("body")).to_have_css("background-color", light)


def test_past_its_limits_it_says_what_it_left_to_the_exports(visit, shop, tmp_path):
    tab = visit(index=rewrite(shop, tmp_path, urls=50, links=100, inlinks=5, findings=1))
    expect(tab.locator(".figure b").first).to_have_text("309")
    expect(tab.locator(".notice")).to_contain_text(["first 50 of 310 URLs", "outlinks of 1 page"])
    tab.locator(".priority", has_text="Broken link").click()
    expect(tab.locator(".check[open]")).to_contain_text("1 more left to sitecomb export findings")
    tab.goto(tab.url.partition("#")[0] + "#urls?open=/")
    expect(section(tab, "Inlinks").locator(".rest")).to_have_text(re.compile("^295 more left"))
    expect(tab.locator("[role=status]")).to_have_text("50 URLs")


def test_an_open_page_never_mixes_two_reports(visit, shop, tmp_path):
    tab = visit("urls", index=rewrite(shop, tmp_path))
    expect(paths(tab).first).to_be_visible()
    rewrite(shop, tmp_path)
    paths(tab).first.click()
    expect(tab.get_by_role("alert")).to_contain_text("Reload the page")


def test_a_plain_crawl_has_a_report_that_says_what_audit_adds(visit, serve, sitecomb):
    sitecomb.crawl(serve({"/": '<title>Home</title><a href="/gone">Gone</a>'}))
    result = sitecomb("report", "report", "--state", "state.db")
    assert "without --audit" in result.err
    tab = visit("overview?open=/gone", index=sitecomb.folder / result.out.strip())
    expect(tab.locator(".notice")).to_contain_text("without --audit")
    expect(section(tab, "Inlinks").get_by_role("listitem")).to_have_text(["/Home"])


def test_a_comparison_opens_first_and_shows_text_as_text(visit, shop, sitecomb):
    (export := sitecomb.folder / "before.csv").write_text(
        "Address,Status Code,Title 1\n/markup,200,Plain\n/leaving,200,Leaving\n"
    )
    sitecomb("diff", "--state", shop.state, "--against", export, "--report", "report")
    tab = visit(index=sitecomb.folder / "report" / "index.html")
    expect(tab.locator("summary").first).to_contain_text("1 page is gone with no redirect")
    tab.get_by_text("1 page changed its title").click()
    expect(tab.locator("dd")).to_have_text(["Plain", shop.markup])
    tab.get_by_role("link", name="Overview").click()
    expect(tab.locator("body")).to_have_attribute("data-view", "overview")
