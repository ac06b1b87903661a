import csv
import json
import socket

import pytest

import crawler
from crawler.cli.main import main
from tests.support.site import Reply, page, redirect, typed

NOINDEX = '<meta name="robots" content="noindex">'


@pytest.fixture
def check(tmp_path, capsys, monkeypatch):
    """Runs the command on these lines, and returns each row by the path of its old URL."""
    monkeypatch.setattr("crawler.runtime.tune_process", lambda: None)
    monkeypatch.chdir(tmp_path)

    def check(lines, *flags, code=4, name="map.csv"):
        if lines:
            (tmp_path / name).write_text("\n".join(lines))
        capsys.readouterr()
        assert main(["redirects", "check", name, "--retries", "0", "--json", *flags]) == code
        out, check.err = capsys.readouterr()
        rows = json.loads(out)["rows"] if out else []
        return {"/" + row["old_url"].split("/", 3)[3]: row for row in rows}

    return check


def results(rows):
    return {path: row["result"] for path, row in rows.items()}


def test_each_row_gets_one_result(serve, check, tmp_path):
    cases = {
        "/right": (redirect("/new?utm_source=old"), "/new#top", "right"),
        "/any": (redirect("/new", 308), "", "right"),
        "/escaped": (redirect("/%C4%8Daj%24"), "/čaj$", "right"),
        "/stub": (page(head='<meta http-equiv="refresh" content="0;url=/new">'), "/new", "right"),
        "/kept": (page(title="Kept"), "/kept", "right"),
        "/meant-home": (redirect("/"), "/", "right"),
        "/wrong": (redirect("/new"), "/other", "wrong_target"),
        "/chain": (redirect("/any"), "/new", "chain"),
        "/temporary": (redirect("/any", 302), "/new", "temporary"),
        "/loop": (redirect("/loop"), "/new", "loop"),
        "/dead": (redirect("/nowhere"), "/new", "error"),
        "/broken": (Reply(status=500), "/new", "error"),
        "/soft": (redirect("/sorry"), "/sorry", "soft_404"),
        "/hidden": (redirect("/noindex"), "/noindex", "not_indexable"),
        "/copy": (redirect("/canonicalised"), "", "not_indexable"),
        "/shut": (redirect("/private/a"), "/private/a", "not_indexable"),
        "/private/b": (redirect("/new"), "/new", "unchecked"),
        "/gone": (Reply(status=404), "/new", "not_redirected"),
        "/stays": (page(title="Stays"), "/new", "not_redirected"),
        **{f"/lazy{n}": (redirect("/"), "/new", "home_page") for n in range(5)},
    }
    site = serve(
        {path: case[0] for path, case in cases.items()}
        | {
            "/robots.txt": typed("User-agent: *\nDisallow: /private/", "text/plain"),
            "/": page(title="Home"),
            "/new": page(title="New"),
            "/%C4%8Daj%24": page(title="Tea"),
            "/sorry": page(title="Stránka nenalezena"),
            "/noindex": page(head=NOINDEX),
            "/canonicalised": page(head='<link rel="canonical" href="/new">'),
        }
    )
    lines = ["Old URL;New URL", *(f"{path};{case[1]}" for path, case in cases.items())]
    rows = check(lines, "--site", site.url, "-o", "result.csv")
    assert results(rows) == {path: case[2] for path, case in cases.items()}
    assert rows["/temporary"]["chain_statuses"] == "302 > 308 > 200"
    assert max(site.hits.values()) == 1
    assert not any(path.startswith("/private") for path in site.hits)
    with (tmp_path / "result.csv").open(encoding="utf-8-sig") as file:
        assert [row["Result"] for row in csv.DictReader(file)] == [x[2] for x in cases.values()]
    assert results(check(None, name="result.csv")) == results(rows)
    assert {path.name for path in tmp_path.iterdir()} == {"map.csv", "result.csv"}


@pytest.mark.parametrize("fallback", [page(title="Jejda", text="Tady nic není."), redirect("/x")])
def test_a_soft_404_is_known_by_what_the_site_gives_for_any_address(serve, check, fallback):
    routes = {"/": page(title="Home"), "/new": page(title="New"), "/x": page(title="Jejda")}
    end = "/x" if fallback.status == 301 else "/missing"
    site = serve(routes | {"/a": redirect(end), "/b": redirect("/new")}, fallback)
    assert results(check([f"{site.url}a", f"{site.url}b"])) == {"/a": "soft_404", "/b": "right"}


def test_a_move_of_domain_contacts_only_named_hosts_and_keeps_credentials_apart(serve, check):
    new, stranger = serve({"/a": page()}), serve()
    moves = {"/robots.txt": redirect(f"{stranger.url}robots.txt"), "/a": redirect(f"{new.url}a")}
    old = serve(moves | {"/b": redirect(stranger.url)})
    rows = check(
        [f"{old.url}a,{new.url}a", f"{old.url}b,"], "--auth", "a:b", "--header", "X-Key: 1"
    )
    assert results(rows) == {"/a": "right", "/b": "unchecked"}
    assert all(each.headers["Authorization"] and each.headers["X-Key"] for each in old.requests)
    assert not any(each.headers["Authorization"] or each.headers["X-Key"] for each in new.requests)
    new.forget()
    assert results(check([f"{old.url}a"])) == {"/a": "unchecked"}
    assert not new.requests
    check(None, "--new-site", new.url.replace("//", "//c:d@"), "--auth", "a:b", code=0)
    assert {each.headers["Authorization"] for each in new.requests} == {"Basic Yzpk"}
    assert not stranger.requests


def test_via_asks_a_staging_server_in_place_of_the_site(serve, check, tmp_path):
    live = serve()
    hidden = {"X-Robots-Tag": "noindex"}
    staging = serve(
        {
            "/robots.txt": typed("User-agent: *\nDisallow: /", "text/plain"),
            "/a": redirect("{origin}/new"),
            "/b": redirect(f"{live.url}new"),
            "/new": page(head=f'<link rel="canonical" href="{live.url}new">', headers=hidden),
        }
    )
    via = "--via", staging.url, "--auth", "a:b"
    rows = check([f"{live.url}{path},{live.url}new" for path in "ab"], *via)
    assert set(results(rows).values()) == {"unchecked"}
    (tmp_path / "robots.txt").write_text("User-agent: *\nAllow: /")
    rows = check(None, *via, "--robots", "robots.txt", "--ignore-noindex-header", code=0)
    assert {row["final_url"] for row in rows.values()} == {f"{live.url}new"}
    assert all(each.headers["Authorization"] for each in staging.requests)
    assert not live.requests


def test_each_host_of_a_move_may_have_its_own_staging_server(serve, check):
    old, new, new_staging = serve(), serve(), serve({"/a": page()})
    old_staging = serve({"/a": redirect(f"{new.url}a")})
    rows = check([f"{old.url}a,{new.url}a"], "--via", old_staging.url)
    assert results(rows) == {"/a": "unchecked"}
    pairs = ((old, old_staging), (new, new_staging))
    check(None, *(f"--via={site.origin}={staging.url}" for site, staging in pairs), code=0)
    assert not old.requests + new.requests


def test_an_old_crawl_gives_the_urls_and_their_text(serve, check, tmp_path):
    def text(word):
        return " ".join(f"{word}{n}" for n in range(30))

    site = serve({"/": page("/a", "/b"), "/a": page(text=text("a")), "/b": page(text=text("b"))})
    crawler.crawl(site.url, out=tmp_path / "out", state=tmp_path / "old.db")
    before = (tmp_path / "old.db").read_bytes()
    site.routes |= {"/a": redirect("/new"), "/b": redirect("/new")}
    site.routes["/new"] = page(text=f"{text('a')} {text('menu') * 5}")
    rows = check(None, name="old.db", code=0)
    assert results(rows) == {"/": "not_redirected", "/a": "right", "/b": "right"}
    assert [rows[path]["text_unlike"] for path in ("/a", "/b")] == [False, True]
    assert check(["/b,/new"], "--against", "old.db", code=0)["/b"]["text_kept"] == 0
    assert (tmp_path / "old.db").read_bytes() == before


def test_an_empty_target_lets_a_page_go_only_in_a_map_that_has_others(serve, check):
    site = serve({"/b": redirect("/tv"), "/tv": page()})
    check(["Old URL,New URL", f"{site.url}a,"])
    rows = check(["Old URL,New URL", f"{site.url}a,", f"{site.url}b,/tv"], code=0)
    assert results(rows) == {"/a": "not_redirected", "/b": "right"}


@pytest.mark.parametrize(
    ("end", "result"), [("/cs/", "home_page"), ("/shop/start", "home_page"), ("/tv/", "right")]
)
def test_many_may_end_on_one_page_unless_it_is_a_home_page(serve, check, end, result):
    olds = {f"/old{n}": redirect(end) for n in range(5)}
    site = serve(olds | {"/": redirect("/shop/start"), "/shop/start": page(), end: page()})
    rows = check([*olds], "--site", site.url, code=0 if result == "right" else 4)
    assert set(results(rows).values()) == {result}


def test_a_host_is_asked_within_the_concurrency_and_one_that_is_down_is_an_error(serve, check):
    site = serve(fallback=Reply(status=410, delay=0.02))
    check([f"{site.url}{n},-" for n in range(8)] + [f"{site.url}x,{site.url}y"], "--concurrency=2")
    assert site.most_at_once <= 2
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert results(check([f"http://127.0.0.1:{closed.getsockname()[1]}/a"])) == {"/a": "error"}


@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        (["/a,/b"], [], "--site"),
        (["# none"], [], "holds no URLs"),
        (["/a,/b"], ["-o", "map.csv"], "what the check reads"),
        (["/a,/b"], ["--robots", "map.csv"], "--via"),
        (["/a,/b"], ["--against", "map.csv"], "no state file"),
    ],
)
def test_bad_input_names_its_fix(check, lines, flags, message):
    check(lines, *flags, code=2)
    assert message in check.err
