"""Soft 404s that only the site's other answers give away."""

from tests.support.nights import framed, prose

LOST = "<h1>Jejda</h1><p>Tohle jsme někam založili. Zkuste to od začátku.</p>"


def test_the_text_of_the_sites_404_page_is_a_soft_404(nights):
    def lost(status):
        return lambda request: framed("Jejda", f"{LOST}<p>{request.target}</p>", status=status)

    routes = {"/stare-zbozi": lost(200), "/jejda": framed("Jejda"), "/nove": framed("Nové")}
    shop = nights(routes, fallback=lost(404))
    shop.run()
    assert shop.listed() == {"/jejda", "/nove"}
    assert "own 404 page" in shop.why("/stare-zbozi").evidence


def test_one_short_text_at_many_unrelated_addresses_is_a_soft_404(nights):
    gone = dict.fromkeys(("/pila", "/k/rasple", "/dlato", "/k/vrtak", "/hoblik", "/uhel"))
    real = {f"/r{n}": framed(f"Regál {n}") for n in range(14)}
    shop = nights(real | dict.fromkeys(gone, framed("Jejda", LOST)))
    shop.run(allow="/uhel")
    assert shop.listed() == {*real, "/uhel"}
    assert shop.why("/pila").verdict == "soft_404"


def test_pages_that_share_a_text_for_a_reason_stay(nights):
    names = "dub", "buk", "lipa", "olse", "jasan", "javor"
    routes = {f"/r{n}": framed(f"Regál {n}") for n in range(30)}
    for name in names:
        routes[f"/{name}/kleste"] = framed("Kleště", "<p>Kleště ze švédské oceli, 18 cm.</p>")
        routes[f"/foto-{name}"] = framed("Foto", f'<p>Z naší dílny v Písku</p><img src="/{name}">')
        routes[f"/smlouva-{name}"] = framed("Smlouva", f"<p>{prose(0)}</p>")
        routes[f"/app-{name}"] = framed("Aplikace", '<div id="app">Načítá se…</div>')
    shop = nights(routes)
    shop.run()
    assert shop.listed() == set(routes)


def test_short_pages_that_name_their_own_address_stay(nights):
    paths = [f"/sklad/{name}" for name in ("dub", "buk", "lipa", "olse", "jasan", "javor")]
    shop = nights({path: f"<title>Sklad</title><p>Tady leží zboží {path}</p>" for path in paths})
    shop.run()
    assert shop.listed() == set(paths)
