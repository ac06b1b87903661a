"""A shop on which things change by themselves, beside real edits."""

import random
import re
from functools import lru_cache

import pytest

PAGES = 40
WORDS = ["".join(random.Random(n).choices("aeiouáěbdklmnprstž", k=3 + n % 6)) for n in range(3000)]
MONTHS = ["prosince", "ledna", "února", "března"]
AGES = ["bugün", "dün", "2 gün önce", "3 gün önce", "geçen hafta", "2 hafta önce"]


@lru_cache(maxsize=None, typed=True)
def prose(seed, words):
    return " ".join(random.Random(str(seed)).choices(WORDS, k=words))


def draw(n, night, count):
    return random.Random(f"{n} {night}").randrange(count)


def name(n):
    return prose(("name", n), 3)


def related(n, night, entry):
    chosen = random.Random(f"{n} {night}").sample(range(PAGES), 3 + draw(n, night, 2))
    return "".join(entry.format(k=k, name=name(k), price=1200 + k) for k in chosen)


CARD = "<div class=c><a href=/p{k}><img src=/i/{k}.jpg></a><h3>{name}</h3><b>{price} Kč</b></div>"
NOISE = {
    "none": lambda n, night: "",
    "date": lambda n, night: f"<p>Doručíme {(30 + night + n % 2) % 31}. {MONTHS[night > 0]}</p>",
    "weekday": lambda n, night: (
        f"<p>Доставим в {['среду', 'четверг', 'пятницу', 'субботу'][night]}"
    ),
    "counter": lambda n, night: f"<div>Просмотров: {n * 17 + night * (n % 7 + 1)}</div>",
    "bare counter": lambda n, night: f"<div>{n * 170 + night * 333:,}</div>",
    "counter on few pages later": lambda n, night: f"<b>{n + min(night, 1 if n else 9)} views</b>",
    "counter in Chinese": lambda n, night: f"<p>{name(n)}已被浏览{n + night}次</p>",
    "counter in own words": lambda n, night: f"<p>{prose(n + 0.5, 30)}, seen {n + night}× so far",
    "age": lambda n, night: f"<span>{AGES[(n + night) % 6]}</span>",
    "slow age": lambda n, night: f"<span>{AGES[min(5, (n + night) // 3 % 7)]}</span>",
    "small pool": lambda n, night: f"<p>{prose(-draw(n, night, 6) - 1, 25)}</p>",
    "large pool": lambda n, night: (
        f"<blockquote>{prose(-draw(n, night, 300) - 1, 25)}</blockquote>"
    ),
    "endless pool": lambda n, night: f"<div class=q>{prose((n, night), 20)}</div>",
    "reviews": lambda n, night: "".join(
        f"<div class=r><b>{prose(k := draw((n, i), night, 30) + 0.1, 1)}</b><p>{prose(k, 15)}</div>"
        for i in range(3)
    ),
    "links": lambda n, night: f"<ul>{related(n, night, '<li><a href=/p{k}>{name}</a>')}</ul>",
    "dated links": lambda n, night: related(n, night, "<li>{price}. <a href=/p{k}>{name}</a></li>"),
    "cards": lambda n, night: f"<div>{related(n, night, CARD)}</div>",
    "one link": lambda n, night: f"<p>Viz <a href=/x>{name(draw(n, night, 500))}</a></p>",
    "latest": lambda n, night: "<ol>{}</ol>".format(
        "".join(f"<li><a href=/n>{name(k)}</a>" for k in range(night, night + 12) if k != n)
    ),
    "advert": lambda n, night: f"<a href=/x><img src=/ads/{draw(n, night, 9)}.png></a>",
    "banner": lambda n, night: "<p>Doprava zdarma po celý leden.</p>" * (night >= 1),
    "banner with a price": lambda n, night: f"<p>Doprava zdarma od {1000 + night * 100} Kč</p>",
    "widget": lambda n, night: "<div><h4>Poradíme</h4><p>Napište nám.</div>" * draw(n, night, 2),
    "widget on few pages later": lambda n, night: "<p>Chat</p>" * (night > 0 and n != night),
    "form": lambda n, night: f"<form>{['Phone', 'Name', 'Comments'][draw(n, night, 3)]}<input>",
    "token": lambda n, night: (
        f"<small>ID {random.Random(f'{n} {night}').getrandbits(64):x}7</small>"
    ),
    "exchange rate": lambda n, night: f"<div class=e>≈ {48 + n + night / 10} €</div>",
}
EDITS = {
    3: ("<p class=a>", "<p class=a>Nově i v modré. "),
    5: ("1205 Kč</div>", "990 Kč</div>"),
    8: ("Skladem", "Jen na objednávku"),
    11: ("src=/i/11.jpg alt", "src=/i/111.jpg alt"),
    13: ("(?<=ad-description>)[^<]*", prose("anew", 30)),
    15: ("<p class=ad-description>[^<]*", ""),
    18: ("</h1>", " XL</h1>"),
    19: ("<title>", "<title>Nový "),
    21: ("<td>2 kg", "<td>3 kg"),
    22: ("</table>", f"</table><h2>Údržba</h2><p>{prose('more', 12)}</p>"),
}
EDITED = {f"/p{n}" for n in EDITS}


def product(n, noise="", brand="Dílna", own=None, price=1200, stock="Skladem"):
    return (
        f"<title>{name(n)} | {brand}</title><div><a href=/>Domů</a> <a href=/a>O nás</a> "
        f"<a href=/b>Kontakt</a></div><div><h1>{name(n)}</h1><img src=/i/{n}.jpg alt>"
        f"<div>{price + n} Kč</div><div>{'Vyprodáno' if n % 10 == 7 else stock}</div>{noise}"
        f"<p class=a>{prose(own or n, 100)}</p><p class=ad-description>{prose((own, n), 30)}</p>"
        f"<table><tr><th>Váha<td>2 kg</table><button>Do košíku</button></div><div>{brand} s.r.o."
    )


def shop(page=product, with_edits=False):
    pages = {f"/p{n}": page(n) for n in range(PAGES)}
    for n, (old, new) in EDITS.items() if with_edits else ():
        pages[f"/p{n}"], count = re.subn(old, new, pages[f"/p{n}"], count=1)
        assert count
    return pages


@pytest.mark.parametrize("edit_night", [1, 2])
@pytest.mark.parametrize("kind", NOISE)
def test_only_the_edits_count(edited, kind, edit_night):
    def night(number):
        return shop(lambda n: product(n, NOISE[kind](n, number)), number >= edit_night)

    assert edited(*map(night, range(4))) == [
        EDITED if n == edit_night else set() for n in (1, 2, 3)
    ]


def test_a_new_name_for_the_site_hides_no_edit(edited):
    renamed = shop(lambda n: product(n, brand="Kola Novák"), with_edits=True)
    assert edited(shop(), renamed) == [EDITED]


def new_theme(html):
    title = re.search("<h1>(.*?)</h1>", html)[1]
    html = (
        html.replace("Do košíku", "Koupit")
        .replace("Skladem", "Na skladě")
        .replace("Váha", "Hmotnost")
    )
    html = re.sub(r"(\d+) Kč", r"<b>\1</b> <i>Kč</i>", html.replace("Domů", "Úvod"))
    crumbs = f"<p>Jste zde: <span>{title}</span></p>"
    crumbs += f"<time>{len(html) % 28}. {MONTHS[len(html) % 4]}</time>"
    return html.replace("<h1>", f"{crumbs}<h1>") + "<div>Šablona Dva</div><div>Nahoru</div>"


def test_a_new_theme_moves_nothing_and_hides_no_edit_then_or_later(edited):
    before, after = ({p: new_theme(html) for p, html in shop(with_edits=e).items()} for e in (0, 1))
    assert edited(shop(), before, after) == [set(), EDITED]
    assert edited(shop(), after)[0] >= {"/p3", "/p11", "/p13", "/p19", "/p21", "/p22"}
    assert edited(shop(), after)[0] <= EDITED


def test_a_theme_with_few_new_words_is_known_by_its_markup(edited):
    def night(k):
        label = ["<i>napsal:</i>", ""][k > 1]
        pages = shop(lambda n: product(n, f"<p>Viděno {k}×</p>" + label * (n == 1)), k > 2)
        themed = {p: h.replace("<div>", "<div class=b>") + "<p>Nahoru" for p, h in pages.items()}
        return themed if k > 1 else pages

    assert edited(*map(night, range(4))) == [set(), set(), EDITED]


def test_what_a_theme_adds_to_a_layout_of_few_pages_is_no_edit(edited):
    def themed(n):
        return product(n, "<h2>Máte tip na dobrou knihu?</h2>" * (n < 3)) + "<p>Motiv<p>Nahoru"

    assert edited(shop(), shop(themed, with_edits=True)) == [EDITED]


def test_every_page_rewritten_counts_each_time(edited):
    nights = [shop(lambda n, k=k: product(n, own=(n, k))) for k in range(3)]
    assert edited(*nights) == [set(shop())] * 2


@pytest.mark.parametrize("change", [{"price": 1500}, {"stock": "Vyprodáno"}, {"stock": "Do týdne"}])
def test_the_same_edit_on_several_products_counts_and_teaches_nothing(edited, change):
    def night(count):
        return shop(lambda n: product(n, **(change if n < count else {})))

    assert edited(night(0), night(7), night(9)) == [
        {f"/p{n}" for n in range(7)},
        {"/p8"} | ({"/p7"} if "price" in change else set()),
    ]


def test_several_swapped_images_count(edited):
    swapped = {p: h.replace(".jpg", "00.jpg") if len(p) == 3 else h for p, h in shop().items()}
    assert edited(shop(), swapped) == [{f"/p{n}" for n in range(10)}]


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_rise_of_every_price_counts_where_structured_data_tells(edited, is_declared):
    def night(price):
        offer = '<script type="application/ld+json">{"offers": {"price": %d}}</script>'
        return shop(lambda n: product(n, offer % price(n) * is_declared, price=price(n)))

    nights = night(lambda n: 1200), night(lambda n: 1300), night(lambda n: 1300 if n else 900)
    assert edited(*nights) == [set(shop()) if is_declared else set(), {"/p0"}]


@pytest.mark.parametrize("introduction", [0, 300])
@pytest.mark.parametrize(
    "entry", ["<li><a href=/p{k}>{name}</a>", CARD, "<a href=/p{k}>{name}</a> "]
)
@pytest.mark.parametrize("noise", ["none", "links", "cards", "latest"])
def test_a_new_entry_moves_its_list_and_no_other_page(edited, noise, entry, introduction):
    def listing(k, members):
        entries = "".join(entry.format(k=m, name=name(m), price=1200 + m) for m in members)
        return (
            f"<title>{k}</title><div><h1>{k}</h1><p>{prose(k, introduction)}</p><ul>{entries}</ul>"
        )

    def night(number):
        return shop(lambda n: product(n, NOISE[noise](n, number))) | {
            "/grows": listing("Grows", range(4 + number)),
            "/newest": listing("Newest", range(12 + number, number, -1)),
            "/shuffled": listing("Shuffled", random.Random(number).sample(range(9), 9)),
        }

    assert edited(*map(night, range(3))) == [{"/grows", "/newest"}] * 2


@pytest.mark.parametrize("is_advert", [False, True])
def test_a_new_thumbnail_moves_the_lists_that_show_it(edited, is_advert):
    cards = "".join(CARD.format(k=m, name=name(m), price=1200 + m) for m in range(8))
    lists = {f"/c{k}": f"<title>{k}</title><h1>{k}</h1><div>{cards}</div>" for k in range(6)}
    before = shop(lambda n: product(n, NOISE["cards"](n, 0))) | lists
    after = {path: html.replace("/i/3.jpg>", "/thumbs/x.jpg>") for path, html in before.items()}
    if not is_advert:
        after["/p3"] = after["/p3"].replace("/i/3.jpg", "/i/333.jpg")
    assert edited(before, after) == [set() if is_advert else {"/p3", *lists}]


ERRORS = {
    "empty": lambda n: "",
    "apology": lambda n: "<title>Údržba</title><h1>Hned jsme zpět</h1>",
    "fatal error": lambda n: f"<b>Fatal error</b>: no connection for /p{n} in db.php on line 12",
    "in the template": lambda n: re.sub(
        "<h1>.*</button>", "<p>Stránku se nepodařilo načíst.</p>", product(n)
    ).replace(name(n), "Chyba"),
}


@pytest.mark.parametrize("count", [1, 3, PAGES])
@pytest.mark.parametrize("error", ERRORS)
def test_a_night_of_error_pages_moves_nothing_and_hides_no_edit(edited, error, count):
    if count < 5 and error == "in the template":
        count = 5  # on fewer pages it is one more text that a page may have been given
    down = shop(lambda n: ERRORS[error](n) if 3 <= n < 3 + count else product(n))
    assert edited(shop(), down, down, shop(with_edits=True)) == [set(), set(), EDITED]


def test_a_part_that_fails_to_load_moves_nothing(edited):
    down = shop(lambda n: re.sub("<p class=a>[^<]*", "", product(n)))
    assert edited(shop(), down, shop()) == [set(), set()]


def test_the_selectors_decide(edited):
    nights = [
        shop(lambda n, k=k: product(n, f"<i>Akce {k}</i>", f"Dílna {'AB'[k]}")) for k in (0, 1)
    ]
    assert edited(*nights, content_selector="i, .a") == [set(shop())]
    assert edited(*nights, content_selector=".a") == [set()]
    assert edited(shop(), shop(with_edits=True), ignore_selector=".a, img") == [
        EDITED - {"/p3", "/p11"}
    ]


def test_edits_that_show_at_two_addresses_each_are_no_pool(edited):
    def night(count):
        pages = shop(lambda n: product(n).replace(f"/{n}.jpg", f"/{n}{'b' * (n < count)}.jpg"))
        return pages | {f"{path}/reviews": f"{html}<p>{path}" for path, html in pages.items()}

    assert edited(night(0), night(3)) == [{f"/p{n}{r}" for n in range(3) for r in ("", "/reviews")}]


def test_a_text_that_is_new_again_on_the_same_pages_of_a_section_is_no_edit(edited):
    def night(k):
        return shop(lambda n: product(n, NOISE["endless pool"](n, k) * (n < 8)))

    assert edited(*map(night, range(4)))[1:] == [set(), set()]


def test_an_editor_who_works_through_a_section_is_no_template(edited):
    def night(k):
        return shop(lambda n: product(n, NOISE["endless pool"](n, n < 6 * k)))

    assert edited(*map(night, range(4))) == [
        {f"/p{n}" for n in range(k, k + 6)} for k in (0, 6, 12)
    ]


def test_recovery_from_errors_on_the_first_night_moves_nothing(edited):
    down = shop(lambda n: f"<b>Výjimka</b>: no connection for /p{n} in db.php, line 12")
    assert edited(down, shop(), shop(with_edits=True)) == [set(), EDITED]


@pytest.mark.parametrize("price", [r"\1 TL", r"₪\1", r"\1 лв.", r"Rp \1", r"\1 SEK", r"\1원"])
def test_several_prices_count_in_other_currencies(edited, price):
    def night(count):
        return shop(
            lambda n: re.sub(r"(\d+) Kč", price, product(n, price=1500 if n < count else 1200))
        )

    assert edited(night(0), night(7)) == [{f"/p{n}" for n in range(7)}]


def test_a_list_that_loses_its_last_entry_above_a_changing_footer_is_edited(edited):
    def night(entries, day):
        links = "".join(f"<li><a href=/p{n}>{name(n)}</a>" for n in range(entries))
        pages = {f"/p{n}": f"<h1>{name(n)}</h1><p>{prose(n, 60)}" for n in range(12)}
        pages["/all"] = f"<h1>Zboží</h1><ul>{links}</ul>"
        footer = f"<footer>Svátek: {day}</footer>"
        return {path: f"<main>{html}</main>{footer}" for path, html in pages.items()}

    assert edited(night(9, "Eva"), night(9, "Ota"), night(8, "Iva")) == [set(), {"/all"}]
