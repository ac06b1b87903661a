import csv
import gzip
from contextlib import contextmanager

import pytest

import crawler
from crawler.compare.addresses import parse_rule
from crawler.compare.against import compare
from crawler.export.saving import save_table
from crawler.export.selection import Selection
from crawler.export.tables import open_table
from crawler.settings.load import load_settings
from crawler.store.database import open_store
from crawler.store.lock import lock_state
from crawler.store.other_crawl import open_finished
from tests.support.shared import ROOT
from tests.support.site import page, redirect, star

MAP = "/blog/=/news/"
LOSSES = [
    ("/gone", "gone"),
    ("/dropped", "missing"),
    ("/dead-end", "bad_redirect"),
    ("/down", "failing"),
    ("/hidden", "non_indexable"),
]


@contextmanager
def comparing(state, other, *rules):
    with open_finished(state, "--state") as (store, crawl):
        settings, parsed = load_settings({}, None, {}), list(map(parse_rule, rules))
        with compare(store, crawl, str(other), parsed, settings) as compared:
            yield compared


def result_of(state, other, *rules):
    """The losses, and each page's changes, by path."""
    with comparing(state, other, *rules) as compared:
        cut, changes = len(compared.site) - 1, {}
        for url, field, old, new in compared.pages.changes():
            changes.setdefault(url[cut:], {})[field] = old, new
        return [(each.url[cut:], each.cause) for each in compared.pages.losses()], changes


def test_staging_against_production(relaunch):
    losses, changes = result_of(relaunch.command.state, relaunch.old, MAP)
    assert losses == LOSSES
    edited, live = changes.pop("/edited"), relaunch.live
    assert 80 < edited.pop("text")[1] < 90
    assert changes.pop("/rewritten")["text"][1] < 5
    assert edited == {
        "title": ("Title /edited", relaunch.markup),
        "description": (None, "Now described"),
        "h1": ("Heading", "Another"),
        "hreflang": (f"cs {live}/edited", f"sk {live}/edited"),
        "structured_data": ("Product", "Article"),
        "words": (60, 80),
    }
    assert changes == {
        "/about": {"inlinks": (11, 7)},
        "/gone": {"status": (200, 404), "verdict": ("listed", "client_error")},
        "/down": {"status": (200, 500), "verdict": ("listed", "server_error")},
        "/moved": {"status": (200, 301), "verdict": ("listed", "redirected")},
        "/dead-end": {"status": (200, 301), "verdict": ("listed", "redirected")},
        "/hidden": {"robots": (None, "noindex"), "verdict": ("listed", "noindex")},
    }


def test_the_command_leads_with_losses_and_touches_neither_file(relaunch, tmp_path):
    command, table = relaunch.command, tmp_path / "changes.csv"
    line = "diff", "--state", command.state, "--against", relaunch.old, "--map", MAP
    before = relaunch.old.read_bytes(), command.state.read_bytes()
    with lock_state(relaunch.old), lock_state(command.state):
        text, data = command(*line, "-o", table), command(*line, "--json").json
    assert (relaunch.old.read_bytes(), command.state.read_bytes()) == before
    assert text.out.startswith("1 page is gone with no redirect\n")
    assert "kept from the index by X-Robots-Tag: noindex" in text.err
    assert [each["url"] for each in data["only_ours"]] == [f"{relaunch.staging}/new"]
    assert (data["in_both"], len(data["only_theirs"]), len(data["losses"])) == (6, 6, 5)
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    kinds = ["lost"] * 5 + ["changed"] * len(data["fields"]) + ["added"]
    assert [row["Change"] for row in rows] == kinds
    assert all(row["Cause"] for row in rows)
    assert f"'{relaunch.markup}" in [row["New"] for row in rows]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_our_export_tells_what_its_state_file_does(relaunch, tmp_path, ending):
    def export(state):
        with open_store(state) as store:
            path = tmp_path / f"{state.stem}.{ending}"
            save_table(open_table(store, "pages", Selection()), ending, path)
        return path

    losses, changes = result_of(relaunch.command.state, relaunch.old, MAP)
    for fields in changes.values():
        fields.pop("text", None)
        fields.pop("structured_data", None)
    del changes["/rewritten"]
    assert result_of(relaunch.command.state, export(relaunch.old), MAP) == (losses, changes)


def test_an_export_of_staging_against_the_live_crawl(relaunch, tmp_path):
    (path := tmp_path / "staging.csv").write_text(
        "Address,Status Code,Indexability,Indexability Status,Canonical Link Element 1\n"
        f"{relaunch.staging}/same,200,Non-Indexable,Canonicalised,{relaunch.live}/same\n"
    )
    with comparing(relaunch.old, path) as compared:
        assert (compared.listings.in_both, list(compared.pages.changes())) == (1, [])


def test_a_crawl_equals_its_own_export(audited, tmp_path):
    with open_store(audited.state) as store:
        save_table(open_table(store, "pages", Selection()), "csv", path := tmp_path / "all.csv")
    assert result_of(audited.state, path) == ([], {})


@pytest.mark.parametrize(
    ("headings", "yes", "no"),
    [
        (
            "Address;Status Code;Indexability;Indexability Status;Title 1;Meta Robots 1;"
            "Canonical Link Element 1;Word Count;Crawl Depth;Unique Inlinks",
            *("Indexable", "Non-Indexable"),
        ),
        (
            "Dirección;Código de respuesta;Indexabilidad;Estado de indexabilidad;Título 1;"
            "Meta robots 1;Elemento de enlace canónico 1;Recuento de palabras;"
            "Nivel de profundidad;Enlaces internos únicos",
            *("Indexable", "No indexable"),
        ),
        (
            "Adresse;Status-Code;Indexierbarkeit;Indexierbarkeitsstatus;Titel 1;Meta Robots 1;"
            "Kanonisches Link-Element 1;Wortanzahl;Crawltiefe;Eindeutige Inlinks",
            *("Indexierbar", "Nicht indexierbar"),
        ),
    ],
)
def test_a_screaming_frog_export_of_the_live_site(relaunch, tmp_path, headings, yes, no):
    site = relaunch.live
    rows = [
        f"{site}/same;200;{yes};;Title  /same;;{site}/same;66;1;2",
        f"{site}/edited;200;{yes};;Old;;{site}/edited;1.200;3;40",
        f"{site}/hidden;200;{no};noindex;Title /hidden;NOINDEX;{site}/hidden;60;1;1",
        f"{site}/gone;200;{yes};;Gone;;;60;1;1",
        f"{site}/down;0;{no};Blocked by robots.txt;;;;0;1;1",
    ]
    (path := tmp_path / "internal_all.csv").write_text("\r\n".join([headings, *rows]), "utf-16")
    losses, changes = result_of(relaunch.command.state, path)
    assert losses == [("/gone", "gone")]
    assert {path: set(fields) for path, fields in changes.items()} == {
        "/edited": {"title", "words", "depth", "inlinks"},
        "/gone": {"status", "verdict"},
        "/down": {"verdict"},
    }


def test_released_states_stay_as_they_are(sitecomb):
    files = {}
    for name in ("plain", "audited"):
        packed = ROOT / "tests/released/d8fef04" / name / "state.db.gz"
        files[path := sitecomb.folder / name] = gzip.decompress(packed.read_bytes())
        path.write_bytes(files[path])
    flags = "--state", "plain", "--against", "audited", "--json", "--report", "report"
    result = sitecomb("diff", *flags).json
    assert result["in_both"] > 5
    assert result["compared_fields"] == [
        *("status", "verdict", "canonical", "robots", "title", "depth", "inlinks")
    ]
    assert {path: path.read_bytes() for path in files} == files
    assert {path.name for path in sitecomb.folder.iterdir()} == {"plain", "audited", "report"}


def test_a_missing_state_file_is_not_made(sitecomb):
    result = sitecomb("diff", "--state", "none.db", "--against", "-", code=2)
    assert ("no state file at" in result.err, list(sitecomb.folder.iterdir())) == (True, [])


def test_limits_and_moves(serve, tmp_path):
    def crawl(name, **options):
        state = tmp_path / name
        crawler.crawl(site.url, state=state, out=tmp_path / "out", dry_run=True, **options)
        return state

    site = serve(star(4))
    old = crawl("old")
    with comparing(crawl("cut", max_urls=2), old) as compared:
        assert (list(compared.pages.losses()), list(compared.pages.changes())) == ([], [])
        assert "did not fetch 3 " in compared.notes[0]

    site.routes |= {"/p0": page("/behind"), "/behind": page(title="Behind")}
    with comparing(crawl("narrow", exclude="/p0"), crawl("wide")) as compared:
        assert (list(compared.pages.losses()), compared.pages.not_crawled) == ([], 2)

    site.routes = {f"/q{n}": page(title=f"Page /p{n}") for n in range(4)}
    site.routes["/"] = page(*site.routes, "/p0", "/p1", "/p2")
    site.routes |= {"/p1": redirect("/q1"), "/p2": redirect("/")}
    losses, changes = result_of(crawl("moved"), old, r"re:^/p(\d)=/q$1")
    assert (losses, changes) == ([("/p0", "gone"), ("/p2", "home_redirect")], {})
