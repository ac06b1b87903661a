import random
from contextlib import suppress

import pytest

from crawler.errors import SitecombError
from crawler.redirects.maps.reader import read_map
from crawler.redirects.suggest.index import Index
from crawler.redirects.suggest.model import Page
from crawler.redirects.suggest.proposal import for_lost_pages, for_old_crawl
from crawler.redirects.suggest.sides import Side
from crawler.settings.load import load_settings
from crawler.store.other_crawl import open_finished
from tests.support.nights import Nights, framed, prose, shop
from tests.support.site import Reply, redirect

ALPHABETS = {
    "czech": ("aáeéěiíoóuůyýcčdklmnprřsštvzž", " "),
    "russian": ("абвгдежзиклмнопрстуфхцчшыья", " "),
    "greek": ("αβγδεζηθικλμνξοπρστυφω", " "),
    "arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", " "),
    "chinese": ("".join(map(chr, range(0x4E00, 0x5600))), ""),
    "thai": ("".join(map(chr, range(0x0E01, 0x0E2F))), ""),
}


def article(title, text=None):
    return framed(title, f"<h1>{title}</h1><p>{text or prose(title, 150)}</p>")


def crawled(serve, folder, routes):
    nights = Nights(serve(routes), folder)
    nights.run()
    return nights


def by_path(proposal):
    def path(url):
        return url and "/" + url.split("/", 3)[3]

    return {path(s.old_url): (path(s.new_url), s.confidence) for s in proposal.suggestions}


def between(old, new):
    with open_finished(old.state, "") as first, open_finished(new.state, "") as second:
        return for_old_crawl(Side(*first), Side(*second))


def lost(nights):
    with open_finished(nights.state, "") as crawl:
        return by_path(for_lost_pages(Side(*crawl)))


def test_edited_text_alone_finds_a_page_in_any_script(serve, tmp_path):
    old, new, wanted, chance = {}, {}, {}, random.Random(1)
    for language, (letters, space) in ALPHABETS.items():
        words = ["".join(chance.choices(letters, k=chance.randint(2, 7))) for _ in range(400)]
        for n in range(3):
            text, path = chance.choices(words, k=200), f"/{chance.randrange(10**6)}"
            edited = [chance.choice(words) if chance.random() < 0.1 else word for word in text]
            old[f"/{language}{n}"] = article(f"{language}{n}", space.join(text))
            if n:
                body = f"<meta charset=utf-8><b>Other menu</b><div>{space.join(edited)}</div>"
                new[path] = Reply(f"<title>{path}</title>{body}")
            wanted[f"/{language}{n}"] = (path, "high") if n else (None, "none")
    proposal = between(
        crawled(serve, tmp_path / "old", shop(old)), crawled(serve, tmp_path / "new", shop(new))
    )
    assert by_path(proposal) == wanted
    assert proposal.in_place == 4


def test_variants_merges_rewrites_and_the_home_page(serve, tmp_path):
    shirt, story, others = prose("shirt", 150), prose("story", 150), range(12)
    same = {f"/same{n}": article(f"Same{n}") for n in others}
    old = {f"/{c}": article(f"Linen shirt {c}", shirt) for c in ("red", "blue", "green")} | same
    old |= {"/part": article("Part"), "/story": article("Story", story)}
    old |= {"/rewritten": article("Opening hours"), "/done": article("Done")}
    old |= {"/dumped": article("Dumped"), "/hat-s": article("Felt hat small", prose("hat", 150))}
    new = {"/1": article("Linen shirt blue", shirt), "/2": article("Linen shirt red", shirt)} | same
    new |= {"/3": article("Whole", prose("Part", 150) + prose("more", 400))}
    new |= {"/4": article("Opening hours", prose("anew")), "/5": article("Done")}
    new |= {"/done": redirect("/5"), "/dumped": redirect("/"), "/6": article("Dumped")}
    new |= {"/7": article("Felt hat large", prose("hat", 150))}
    new = shop(new) | {"/": framed("Story", f"<p>{story}</p>", *new)}
    proposal = between(
        crawled(serve, tmp_path / "old", shop(old)), crawled(serve, tmp_path / "new", new)
    )
    assert by_path(proposal) == {
        "/red": ("/2", "high"),
        "/blue": ("/1", "high"),
        "/green": (None, "none"),
        "/hat-s": ("/7", "medium"),
        "/part": ("/3", "medium"),
        "/rewritten": ("/4", "medium"),
        "/dumped": ("/6", "high"),
        "/story": (None, "none"),
    }


@pytest.mark.parametrize(
    "head", ['<meta name="robots" content="noindex">', '<link rel="canonical" href="{}">']
)
def test_a_staging_site_that_keeps_itself_from_the_index(head, serve, tmp_path):
    old = crawled(serve, tmp_path / "old", shop({"/a": framed("First"), "/b": framed("Second")}))
    pages = {"/": ("Home", None, "/1", "/2"), "/1": ("Second",), "/2": ("First",)}
    routes = {p: framed(*pages[p], head=head.format(old.site.origin + p)) for p in pages}
    new = Nights(serve(routes), tmp_path / "new")
    with suppress(SitecombError):  # it has nothing to publish
        new.run()
    assert (
        by_path(between(old, new)).items() >= {"/a": ("/2", "high"), "/b": ("/1", "high")}.items()
    )


def test_with_the_text_rewritten_only_names_of_its_own_tell(serve, tmp_path):
    def site(name, titles):
        routes = {path: article(title, prose(name + path)) for path, title in titles.items()}
        return crawled(serve, tmp_path / name, shop(routes))

    old = {"/a/returns": "Returns", "/a/intro": "Intro", "/b/intro": "Intro"}
    old |= {"/a/price-list": "Prices", "/a/7": "Seven"}
    new = {"/c/returns": "Returns", "/c/intro": "Intro", "/c/price_list": "Ceník", "/c/7": "Sedm"}
    assert by_path(between(site("old", old), site("new", new))) == {
        "/a/returns": ("/c/returns", "high"),
        "/a/intro": ("/c/intro", "medium"),
        "/b/intro": ("/c/intro", "medium"),
        "/a/price-list": ("/c/price_list", "medium"),
        "/a/7": (None, "none"),
    }


def test_pages_that_earlier_nights_lost(serve, tmp_path, days_pass):
    rest = {f"/p{n}": article(f"Page{n}") for n in range(30)}
    rest["/sibling"] = article("Oak table round", prose("table", 150))
    before = {name: article(name) for name in ("/moved", "/deleted", "/redirected", "/hidden")}
    before["/table"] = article("Oak table square", prose("table", 150))
    nights = crawled(serve, tmp_path, shop(rest | before))
    assert lost(nights) == {}
    after = {"/n1": before["/moved"], "/n2": before["/redirected"], "/redirected": redirect("/n2")}
    after["/hidden"] = framed("/hidden", head='<meta name="robots" content="noindex">')
    nights.site.routes = shop(rest | after)
    for _ in range(2):
        days_pass(1)
        nights.run()
        assert lost(nights) == {
            "/moved": ("/n1", "high"),
            "/deleted": (None, "none"),
            "/table": (None, "none"),
        }


def test_a_relaunch_that_the_guard_holds_back(serve, tmp_path):
    pages = {f"/p{n}": article(f"Page{n}") for n in range(40)}
    nights = crawled(serve, tmp_path, shop(pages))
    nights.site.routes = shop({f"/new{path}": pages[path] for path in list(pages)[:10]})
    assert nights.run().outcome == "held_back"
    assert {old: new for old, (new, _) in lost(nights).items() if new} == {
        f"/p{n}": f"/new/p{n}" for n in range(10)
    }


def test_a_page_is_compared_with_few_however_alike_all_are():
    pages = [Page("", "", [1, 2, 100 + n], ("shirt",), (), (), False, 0) for n in range(500)]
    assert Index(pages).candidates(pages[7]) == [7]


@pytest.mark.parametrize("name", ["review.csv", "review.xlsx"])
def test_the_table_reads_back_as_a_map(name, serve, sitecomb):
    moves = {"/a;-b;": "/x;=1", "/%C4%8Daj?id=1": "/caj", "/gone": None}
    pages = {old: article(f"=Page {n}") for n, old in enumerate(moves)}
    old = crawled(serve, sitecomb.folder / "old", shop(pages))
    new = crawled(serve, sitecomb.folder, shop({moves[p]: pages[p] for p in moves if moves[p]}))
    line = "redirects", "suggest", "--against", old.state, "--state", new.state, "-o", name
    site = old.site.origin
    document = sitecomb(*line, "--new-site", site, "--json").json
    wanted = {site + old: new and site + new for old, new in moves.items()}
    assert {each["old_url"]: each["new_url"] for each in document["suggestions"]} == wanted
    rows = read_map(str(sitecomb.folder / name), load_settings({}, None, {}))
    assert {row.old: row.new or None for row in rows} == wanted
    assert "--force" in sitecomb(*line, code=2).err
