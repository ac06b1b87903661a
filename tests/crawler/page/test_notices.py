"""Answers with status 200 that are no pages."""

import pytest

from tests.support.nights import Nights, framed, prose, shop
from tests.support.site import Reply

FATAL = "<b>Fatal error</b>: Call to undefined function f() in <b>/a.php</b> on line <b>3</b><br />"
WARNING = "<b>Warning</b>: mysqli_connect(): refused in <b>/a.php</b> on line <b>5</b>"
VERDICTS = {
    "/blank": ("<!doctype html><html><head></head><body>\n</body></html>", "no_response"),
    "/php": (f"<br />\n{FATAL}\n", "no_response"),
    "/php-late": (framed("Půl").body.partition("<footer>")[0] + FATAL, "no_response"),
    "/wp": ('<body id="error-page"><div class="wp-die-message">Hiba</div>', "no_response"),
    "/wp-db": ("<h1>Chyba při navazování databázového spojení</h1>", "no_response"),
    "/bitrix": ("<font color=red>DB query error.</font><br>Please try later.", "no_response"),
    "/tracy": (
        '<title>Server Error</title><div id="tracy-error">Omlouváme se</div>',
        "no_response",
    ),
    "/bitrix-late": (
        framed("Půl").body.partition("<main>")[0] + "<b>DB query error.</b><br>Please try later.",
        "no_response",
    ),
    "/mysql": ("Nelze se připojit: Too many connections", "no_response"),
    "/warning": (WARNING, "no_response"),
    "/warning-first": (WARNING + framed("Celá").body, "listed"),
    "/band": ('<h1>Bad Gateway</h1><p>Hrajeme v pátek.</p><img src="/my.jpg">', "listed"),
    "/forum": (framed("Pomoc", f"<p>{prose(1)}</p><pre>{FATAL}</pre>").body, "listed"),
    "/advice": (f"<h1>Internal Server Error</h1><p>{prose(2)}</p>", "listed"),
    "/picture": ('<img src="/map.png">', "listed"),
    "/app": ('<script src="/app.js"></script>', "listed"),
    "/google0123456789abcdef.html": ("google-site-verification: google0123.html", "not_a_page"),
    "/yandex_0123456789abcdef.html": ("<body>Verification: 0123456789abcdef</body>", "not_a_page"),
    "/seznam-wmt-Ab12Cd34.html": ("Ab12Cd34", "not_a_page"),
    "/google-ads.html": (framed("Reklama").body, "listed"),
    "/stub": ("<script>window.location.replace('/kontakt');</script>", "redirected"),
    "/stub-2": ('<script>\n// moved\nlocation.href = "\\/o-nas"\n</script>Moved', "redirected"),
    "/if": ("<title>If</title><script>if (old) location = '/o-nas'</script>Hello", "listed"),
    "/article": (f"<script>location = '/o-nas'</script><p>{prose(3)}</p>", "listed"),
}
MISSING = [
    "Požadovaná stránka nebyla nalezena.",
    "Omlouváme se, hledaný produkt neexistuje.",
    "Stránka sa nenašla",
    "Ľutujeme, produkt nebol nájdený.",
    "Nie znaleziono produktu",
    "Strona, której szukasz, nie istnieje.",
    "Элемент не найден!",
    "К сожалению, такой страницы не существует.",
    "Сторінку не знайдено",
    "Категорія не знайдена",
    "Zboží nenalezeno",
    "Je nám líto, ale tuto stránku jsme nenašli.",
    "Ups! Strona o podanym adresie nie istnieje",
    "Страница не найдена или была удалена",
    "Такої сторінки немає",
]
PRESENT = [
    "Nalezeno 12 produktů",
    "Ztracený pes nebyl nalezen",
    "Jak opravit chybu Stránka nenalezena ve WordPressu",
    "Найден новый вид жуков",
    "Nie ma róży bez kolców",
    "Nie znaleziono produktów",
    "Produkty nenalezeny",
    "Товаров не найдено",
]


@pytest.fixture
def verdicts(serve, tmp_path):
    def crawl(routes):
        nights = Nights(serve(shop(routes)), tmp_path)
        nights.run()
        return [nights.why(path).verdict for path in routes]

    return crawl


def test_screens_ownership_files_and_stubs(verdicts):
    found = verdicts({path: Reply(html) for path, (html, _) in VERDICTS.items()})
    assert dict(zip(VERDICTS, found, strict=True)) == {p: v for p, (_, v) in VERDICTS.items()}


def test_an_empty_answer_of_no_type_is_no_answer(verdicts):
    assert verdicts({"/none": Reply(headers={"Content-Type": None})}) == ["no_response"]


def test_not_found_in_slavic_languages(verdicts):
    said = MISSING + PRESENT
    found = verdicts({f"/{n}": framed("Obchod", f"<h1>{x}</h1>") for n, x in enumerate(said)})
    assert [x for x, verdict in zip(said, found, strict=True) if verdict != "listed"] == MISSING
