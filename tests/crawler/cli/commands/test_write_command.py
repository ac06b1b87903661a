import os
from dataclasses import replace
from datetime import UTC, datetime

from crawler.settings.all import Settings
from crawler.store.lock import lock_output
from crawler.tools.lists.intake import Intake
from sitemap_writer import Alternate, Entry, Layout, News, Video, write
from tests.support.command import read_sitemap

SITE = "https://shop.example"
EXPORT = f"""Address;Title 1;Indexability;Last Modified;changefreq
https://other.example/;Stray;Indexable;;
{SITE}/b;B & co;Indexable;31.5.2024;often
{SITE}/%7Ea?utm_source=x;A;Indexable;;
to do;;;;
{SITE}/~a#top;;Indexable;1.6.2024;
{SITE}/{"x" * 2048};;Indexable;;
{SITE}/c;C;Non-Indexable;;
"""


def test_an_export_becomes_every_format_and_each_passes_the_check(sitecomb, tmp_path):
    (tmp_path / "list.csv").write_text(EXPORT, "utf-16")
    os.utime(tmp_path / "list.csv", (1_700_000_000, 1_700_000_000))
    line = ("write", "list.csv", "--out", "out", "--format", "xml,txt,rss,atom,html")
    result = sitecomb(*line, "--priority", "/b=0.8", "--json")
    dates = read_sitemap(sitecomb.sitemap)
    assert [*dates.items()] == [(f"{SITE}/b", "2024-05-31"), (f"{SITE}/%7Ea", "2024-06-01")]
    assert [row["line"] for row in result.json["skipped_rows"]] == [2, 5, 7]
    counts = [result.json[key] for key in ("listed", "duplicates", "skipped", "non_indexable")]
    assert counts == [2, 1, 3, 1]
    assert "non-indexable" in result.err
    assert "invalid changefreq" in result.err
    assert "<priority>0.8<" in sitecomb.sitemap.read_text()
    assert "B &amp; co" in (sitecomb.out / "sitemap.html").read_text()
    for ending in ("xml", "txt", "rss", "atom"):
        report = sitecomb("check", f"out/sitemap.{ending}", "--json").json
        assert (report["urls"], report["findings"]) == (2, [])


def test_of_a_translated_export_only_the_indexable_pages_are_written(sitecomb):
    header = "Adresse,Inhaltstyp,Status-Code,Indexierbarkeit\n"
    moved = f"{SITE}/old,text/html,301,Nicht indexierbar\n"
    rows = f"""{SITE}/,text/html; charset=UTF-8,200,Indexierbar
        {SITE}/a.pdf,application/pdf,200,Indexierbar
        {SITE}/photo?id=1,image/jpeg,200,Indexierbar
        {SITE}/gone.css,text/html,404,Nicht indexierbar\n"""
    line = ("write", "-", "--out", "out")
    said = sitecomb(*line, stdin=header + rows + moved).out
    assert [*read_sitemap(sitecomb.sitemap)] == [f"{SITE}/", f"{SITE}/a.pdf"]
    assert "1 non-indexable" in said and "2 skipped" in said and "(not a page)" in said
    assert "marks all of its pages" in sitecomb(*line, stdin=header + moved, code=2).err


def test_a_served_sitemap_keeps_its_extensions(serve, sitecomb, tmp_path):
    site, now = serve(), datetime.now(UTC).replace(microsecond=0)
    url = f"{site.url}a"
    video = Video(title="T", description="D", thumbnail_url=url, player_url=f"{url}/p")
    entry = Entry(url, now, alternates=(Alternate("en", url),), images=(f"{url}.png",))
    entry.videos = (video,)
    entry.news = News(publication="P", language="en", title="T", published=now)
    write([entry], tmp_path / "first", Layout(base_url=site.url, news=True))
    first = {path.name: path.read_bytes() for path in (tmp_path / "first").iterdir()}
    site.routes |= {f"/{name}": lambda _, data=data: data for name, data in first.items()}
    sitecomb("write", f"{site.url}sitemap.xml", "--out", "out")
    assert {path.name: path.read_bytes() for path in sitecomb.out.iterdir()} == first


def test_a_date_in_the_future_is_left_out(caplog, tmp_path):
    (tmp_path / "a.csv").write_text("url,lastmod\nhttps://a.example/,2999-01-01\n")
    assert [entry.lastmod for entry in Intake(str(tmp_path / "a.csv"), None, Settings())] == [None]
    assert "lastmod (in the future) in 1 of the rows, from line 2" in caplog.text


def test_a_bad_list_or_a_held_lock_leaves_the_sitemap_alone(sitecomb):
    line = ("write", "-", "--out", "out")
    assert "1 listed" in sitecomb(*line, "--site", "shop.example", stdin="/a\n").out
    assert "holds no URLs" in sitecomb(*line, stdin="\n", code=2).err
    assert "--site" in sitecomb(*line, stdin="/b\n", code=2).err
    with lock_output(sitecomb.out):
        sitecomb(*line, stdin=f"{SITE}/b\n", code=75)
    assert sitecomb.listed() == {"/a"}


def test_an_index_joins_addresses_and_files_but_no_other_index(sitecomb):
    write([Entry(f"{SITE}/a")], sitecomb.out / "blog", Layout(base_url=f"{SITE}/", name="posts"))
    line = ("index", "out/blog/posts.xml", f"{SITE}/shop.xml", "--out", "out")
    assert "--sitemap-url" in sitecomb(*line, code=2).err
    joined = sitecomb(*line, "--sitemap-url", f"{SITE}/maps/", "--json")
    assert f"shop.xml is outside {SITE}/maps/" in joined.err
    assert f"lists {SITE}/a, which is outside its folder" in joined.err
    result = joined.json
    assert (result["sitemaps"], result["sitemap_url"]) == (2, f"{SITE}/maps/sitemap.xml")
    assert f"<loc>{SITE}/maps/blog/posts.xml<" in sitecomb.sitemap.read_text()
    assert sitecomb("check", "out", "--json").json["urls"] == 1
    assert "is an index" in sitecomb("index", "out/sitemap.xml", "--site", SITE, code=2).err


def test_a_guessed_encoding_is_announced_and_can_be_named(sitecomb, tmp_path):
    (tmp_path / "list.txt").write_text(f"{SITE}/čaj\n", "cp1250")
    line = ("write", "list.txt", "--out", "out")
    assert "read as windows-1250" in sitecomb(*line).err
    assert "/%C4%8Daj<" in sitecomb.sitemap.read_text()
    assert "read as" not in sitecomb(*line, "--encoding", "latin1").err
    assert "/%C3%A8aj<" in sitecomb.sitemap.read_text()
    assert "such as windows-1250" in sitecomb(*line, "--encoding", "czech", code=2).err


def test_two_files_are_not_indexed_under_one_address(sitecomb, tmp_path):
    for language in ("en", "de"):
        write([Entry(f"{SITE}/a")], tmp_path / language, Layout(base_url=f"{SITE}/", name="posts"))
    line = ("index", "en/posts.xml", "de/posts.xml", "./en/posts.xml", "--site", SITE)
    assert "would both be listed" in sitecomb(*line, "--out", "out", code=2).err
    assert sitecomb(*line, "--json").json["sitemaps"] == 2


def test_only_the_unsound_extensions_of_a_page_are_left_out(sitecomb, tmp_path):
    url, now = f"{SITE}/a?utm_source=x", datetime.now(UTC)
    good = Video(title="T", description="D", thumbnail_url=f"{SITE}/t", player_url=f"{SITE}/p")
    entry = Entry(
        url,
        alternates=(Alternate("en", url), Alternate("de_DE", f"{SITE}/b")),
        videos=(good, replace(good, description=""), replace(good, player_url=f"{SITE}/a")),
        news=News(publication="P", language="english", title="T", published=now),
    )
    write([entry], tmp_path / "old", Layout(base_url=f"{SITE}/", news=True))
    warnings = sitecomb("write", "old", "--out", "out").err
    assert all(f"invalid {kind} in 1 " in warnings for kind in ("hreflang", "videos", "news"))
    assert sitecomb("check", "out", "--json").json["findings"] == []
    written = sitecomb.sitemap.read_text()
    assert (written.count("<xhtml:link"), written.count("<video:video>")) == (1, 1)
