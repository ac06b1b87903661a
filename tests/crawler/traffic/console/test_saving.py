import pytest

from crawler.errors import UsageError
from crawler.store.database import open_store
from crawler.store.notes import CrawlNote
from crawler.traffic.account import Accounts
from crawler.traffic.console.export import Export
from crawler.traffic.console.performance import Figures
from crawler.traffic.console.saving import save_exports

SITE = "https://example.com"
MAY, JUNE = "2026-05-01", "2026-06-01"


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "state.db", write=True) as store:
        store.save(CrawlNote(number=1, site=f"{SITE}/", settings={}, started_at=0, progressed_at=0))
        yield store


def save(store, *exports):
    return save_exports(store, store.load(CrawlNote), exports)


def clicks(day, **by_page):
    figures = [Figures(count, 100, 2.0) for count in by_page.values()]
    return Export("file", day, [f"{SITE}/{page}" for page in by_page], figures)


def status(day, reason, *pages):
    return Export("file", day, [f"{SITE}/{page}" for page in pages], status=reason)


def known(store, field):
    return [getattr(Accounts(store).of(f"{SITE}/{page}"), field) for page in "ab"]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([[clicks(MAY, a=1, b=0)]] * 2, [1, 0]),
        ([[clicks(None, a=1)] * 2] * 2, [1, None]),
        ([[clicks(MAY, a=1, b=2)], [clicks(JUNE, a=3)]], [3, None]),
        ([[clicks(JUNE, a=3)], [clicks(MAY, a=1, b=2)]], [3, None]),
        ([[clicks(JUNE, a=3), clicks(MAY, a=1, b=2)]], [3, None]),
        ([[clicks(MAY, a=1)], [clicks(MAY, b=2)]], [1, 2]),
        ([[clicks(None, a=1), clicks(None, b=2)]], [1, 2]),
        ([[clicks(None, a=1)], [clicks(None, b=2)]], [None, 2]),
        ([[clicks(JUNE, a=1)], [clicks(None, b=2)]], [None, 2]),
    ],
)
def test_a_newer_export_replaces_the_figures_and_parts_of_one_join(store, commands, expected):
    for exports in commands:
        save(store, *exports)
    assert known(store, "clicks") == expected


@pytest.mark.parametrize(
    ("exports", "expected"),
    [
        (
            [status(MAY, "Soft 404", "a", "b"), status(JUNE, "Indexed", "a")],
            ["Indexed", "Soft 404"],
        ),
        (
            [status(JUNE, "Indexed", "a"), status(MAY, "Soft 404", "a", "b")],
            ["Indexed", "Soft 404"],
        ),
        ([status(MAY, "Soft 404", "a", "b"), status(JUNE, "Soft 404", "b")], [None, "Soft 404"]),
        ([status(JUNE, "Soft 404", "b"), status(MAY, "Soft 404", "a")], [None, "Soft 404"]),
        ([status(MAY, "Indexed", "a"), status(JUNE, None, "a", "b")], ["Indexed", None]),
        ([status(MAY, "Duplicate", "a?utm_source=x", "b#part")], [None, None]),
    ],
)
def test_a_url_has_the_status_of_the_newest_export_that_names_it(store, exports, expected):
    for export in exports:
        save(store, export)
    assert known(store, "index_status") == expected


def test_a_pages_addresses_add_up_and_other_hosts_are_left_out(store):
    rows = [
        (f"{SITE}/čaj", Figures(5, 300, 2.0)),
        (f"{SITE}/čaj", Figures(5, 300, 2.0)),
        (f"{SITE}/%c4%8daj#cena", Figures(1, 50, 6.0)),
        (f"{SITE}/%C4%8Daj?utm_source=maps", Figures(2, 50, 6.0)),
        ("https://blog.example.com/čaj", Figures(9, 9, 1.0)),
    ]
    (result,) = save(store, Export("file", None, *zip(*rows, strict=True)))
    account = Accounts(store).of(f"{SITE}/%C4%8Daj")
    assert (account.clicks, account.impressions, account.position) == (8, 400, 3.0)
    assert (result.urls, result.other_sites) == (1, {"https://blog.example.com": 1})


def test_an_export_of_another_site_is_refused(store):
    with pytest.raises(UsageError, match=r"Its addresses are on https://example\.org"):
        save(store, Export("file", None, ["https://example.org/"]))
