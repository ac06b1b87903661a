"""One content at addresses that are much alike."""

from itertools import count

import pytest

from crawler.urls.twins import twin_key
from tests.support.nights import framed, prose
from tests.support.site import Reply, redirect, typed

TWINS = {
    "/kladiva": "/kladiva/",
    "/pily": "/PILY",
    "/vruty": "/vruty.aspx",
    "/klice/": "/klice/Default.aspx",
    "/lana/": "/lana/strana-1/",
    "/barvy": "/barvy?PAGEN_1=1",
    "/zamky": "/zamky?odkud=paticka",
    "/%C4%8Depy": "/%C4%8Cepy",
}


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/a/page/1", "/a/page/11"),
        ("/a1", "/a"),
        ("/a/b", "/b"),
        ("/a.pdf", "/a"),
        ("/reindex", "/re"),
    ],
)
def test_other_addresses_are_no_twins(first, second):
    assert twin_key(f"https://a.example{first}") != twin_key(f"https://a.example{second}")


def test_twins_are_listed_once_and_the_verdict_names_the_one_that_stays(nights):
    shop = nights({path: framed(f"Zboží {kept}") for kept in TWINS for path in (TWINS[kept], kept)})
    shop.run()
    assert len(shop.listed()) == len(TWINS)
    for kept, copy in list(TWINS.items())[:-1]:
        why = shop.why(copy)
        assert (why.verdict, why.target) == ("duplicate", shop.site.origin + kept)


def test_twins_with_content_of_their_own_all_stay(nights):
    def product(difference):
        return framed("Vrut", f"<h1>Vrut</h1><p>{prose(1)}</p>{difference}")

    routes = {
        "/text": framed("Jedno", f"<p>{prose(2)}</p>"),
        "/text/": framed("Jedno", f"<p>{prose(3)}</p>"),
        "/cena?v=1": product("<p>12 Kč</p>"),
        "/cena?v=2": product("<p>15 Kč</p>"),
        "/foto?v=1": product('<img src="/zinek.jpg">'),
        "/foto?v=2": product('<img src="/mosaz.jpg">'),
        "/barva?v=1": product("<p>Barva: <b>černá</b></p>"),
        "/barva?v=2": product("<p>Barva: <b>bílá</b></p>"),
        "/film?v=1": product('<video src="/1.mp4"></video>'),
        "/film?v=2": product('<video src="/2.mp4"></video>'),
        "/jinde/vrut": product(""),
        "/vrut": product(""),
    }
    shop = nights(routes)
    shop.run()
    assert shop.listed() == set(routes)


def test_products_under_one_title_stay_and_a_box_of_tips_makes_no_page(nights):
    names = ["Kladivo malé", "Kladivo velké", "Palice", "Paličky"]

    def tips(first):
        links = "".join(f'<li><a href="/tip{n}">Tip {"xyzw"[n]}</a>' for n in (first, first + 1))
        return f"<h2>Doporučujeme</h2><ul>{links}</ul>"

    routes = {f"/tip{n}": framed(f"Rada {n}", footer=tips(0)) for n in range(4)}
    routes["/seznam"] = framed("Seznam", "".join(f"<p>{name}</p>" for name in names))
    for n, name in enumerate(names):
        routes[f"/zbozi?id={n}"] = framed("Obchod", f"<h1>{name}</h1><p>{prose(1)}</p>")
    routes |= {f"/navod?z={n}": framed("Návod", footer=tips(n)) for n in (0, 2)}
    routes |= {f"/r{n}": framed(f"Regál {n}", footer=tips(0)) for n in range(12)}
    shop = nights(routes)
    shop.run()
    assert shop.listed() == set(routes) - {"/navod?z=2"}


def test_what_the_site_or_the_user_vouches_for_stays(nights):
    versions = "".join(f'<link rel=alternate hreflang={x} href="/v?l={x}">' for x in ("cs", "sk"))
    shell = Reply('<title>Aplikace</title><div id="app"></div><script src="/app.js"></script>')
    routes = {
        **{path: framed("Sám", head=canonical(path)) for path in ("/sam", "/sam/")},
        **{path: framed("Verze", head=versions) for path in ("/v?l=cs", "/v?l=sk")},
        **{path: framed("Semeno") for path in ("/s?a=1", "/s?a=2")},
        **dict.fromkeys(("/app?id=1", "/app?id=2"), shell),
    }
    shop = nights(routes)
    shop.run(seed=["/s?a=1", "/s?a=2"])
    assert shop.listed() == set(routes)


def test_a_login_form_that_echoes_each_return_address_is_one_page(nights):
    visits = count(1)

    def login(request):
        if not request.target.startswith("/prihlaseni"):
            return Reply(status=404)
        back = request.target.partition("=")[2]
        form = f"<h1>Přihlášení</h1><p>Zadejte jméno a heslo.</p><p>Poté: {back or '/'}</p>"
        return framed("Přihlášení", form, footer=f"<p>Zobrazení: {next(visits)}</p>")

    routes = {f"/d{n}": framed(f"Díl {n}", None, f"/prihlaseni?zpet=/d{n}") for n in range(8)}
    shop = nights(routes, *routes, fallback=login)
    shop.run()
    assert shop.listed() == {*routes, "/prihlaseni?zpet=/d0"}


def test_the_most_linked_stays_and_then_the_published_one(nights):
    linking = {f"/z{n}": framed(f"Zdroj {n}", None, "/nuzky/") for n in range(3)}
    shop = nights({**linking, "/nuzky": framed("Nůžky"), "/nuzky/": framed("Nůžky")})
    shop.run()
    assert shop.listed() == {*linking, "/nuzky/"}
    shop.site.routes |= {f"/z{n}": framed(f"Zdroj {n}", None, "/nuzky") for n in range(3)}
    shop.run()
    assert shop.listed() == {*linking, "/nuzky/"}


def test_the_choice_outlasts_a_failure_and_an_edit_between_two_requests(nights, days_pass):
    shop = nights({"/pilnik/": framed("Pilník")})
    shop.run()
    shop.site.routes["/kontakt"] = framed("Kontakt", None, "/pilnik")
    shop.site.routes["/o-nas"] = framed("O nás", None, "/pilnik")
    for long, short, listed in [
        (Reply(status=503), framed("Pilník"), {"/pilnik/"}),
        (framed("Pilník"), framed("Pilník 2"), {"/pilnik/", "/pilnik"}),
        (framed("Pilník 2"), framed("Pilník 2"), {"/pilnik/"}),
    ]:
        days_pass(1)
        shop.site.routes |= {"/pilnik/": long, "/pilnik": short}
        shop.run()
        assert shop.listed() == listed


def test_the_one_in_the_sites_own_sitemap_stays(nights):
    shop = nights({"/sekera": framed("Sekera"), "/sekera.html": framed("Sekera")})
    shop.site.routes["/sitemap.xml"] = typed(
        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
        "<url><loc>{origin}/sekera.html</loc></url></urlset>",
        "application/xml",
    )
    shop.run()
    assert shop.listed() == {"/sekera.html"}


def test_a_canonical_that_leads_nowhere_is_void(nights):
    pages = {name: framed(name, head=canonical(f"{name}-cil")) for name in ("/a", "/b", "/c", "/d")}
    pages["/e"] = framed("E", head=canonical("/a-cil") + '<meta name="robots" content="noindex">')
    shop = nights(pages)
    shop.site.routes |= {
        "/b-cil": redirect("/b-dal"),
        "/b-dal": Reply(status=410),
        "/c-cil": redirect("/c"),
        "/d-cil": Reply(status=503),
    }
    assert any("void: 3" in warning for warning in shop.run().warnings)
    assert shop.listed() == {"/a", "/b", "/c"}
    assert shop.run().outcome == "unchanged"


@pytest.mark.parametrize("engine", ["yandex", "google"])
def test_yandex_has_rules_of_its_own(nights, engine):
    tags = '<meta name="robots" content="noindex"><meta name="yandex" content="all">'
    paths = "/knihy/a?sid2=7&id=3", "/knihy/a?id=3", "/jine?sid2=7"
    shop = nights({path: framed(path) for path in paths} | {"/tag": framed("Tag", head=tags)})
    shop.site.routes["/robots.txt"] = typed("Clean-param: from&sid2 /kn*y/\n", "text/plain")
    shop.run(engine=engine)
    assert shop.listed() == {*paths[1:], "/tag" if engine == "yandex" else paths[0]}


def test_a_pager_that_clean_param_names_is_searched_for_links(nights):
    pages = {"/k": framed("K", None, "/k?PAGEN_2=2&razeni=1"), "/posledni": framed("Poslední")}
    shop = nights(pages | {"/k?PAGEN_2=2": framed("K 2", None, "/posledni")}, "/k")
    shop.site.routes["/robots.txt"] = typed("Clean-param: PAGEN_2&razeni\n", "text/plain")
    shop.run(engine="yandex")
    assert shop.listed() == set(pages)
    assert shop.why("/k?PAGEN_2=2").target == f"{shop.site.origin}/k"
    assert "/k?PAGEN_2=2&razeni=1" not in shop.site.hits


def test_a_clock_in_the_footer_changes_no_choice(nights):
    seconds = count()

    def timed(title, *links):
        def answer(request):
            return framed(title, None, *links, footer=f"<p>ve 9:15:{next(seconds) // 3:02}</p>")

        return answer

    views = {f"/vypis?v={n}": timed("Výpis", "/o-nas" if n % 2 else "/sklad") for n in range(8)}
    others = {f"/{name}": timed(name) for name in ("sklad", "o-nas", "doprava", "kontakt")}
    shop = nights({**views, **others, "/": timed("Domů", *views)})
    for _ in range(3):
        shop.run()
        assert shop.listed() == {"/vypis?v=0", "/vypis?v=1", "/sklad"}
