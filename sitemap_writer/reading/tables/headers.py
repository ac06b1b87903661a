"""What a column's header says about it. Content finds the URLs; headers settle the rest."""

import re
import unicodedata


def fold(header: str) -> str:
    """A header without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header.casefold())))


def _folded(names: str) -> frozenset[str]:
    return frozenset(map(fold, names.split(",")))


# Screaming Frog's first column, in each language that it speaks.
ADDRESS = _folded("address, adresse, dirección, indirizzo, endereço, adres, адрес, アドレス")
URL = ADDRESS | _folded(
    "url, urls, uri, loc, link, links, page, pages, page url, top pages, landing page, path, "
    "adresa, seite, página, pagina, stránka, strona, страница"
)
LASTMOD = _folded(
    "lastmod, last modified, last modified date, last modification, modified, date modified, "
    "modified date, modified at, modified on, modification date, post modified, updated, "
    "updated at, updated on, date updated, last updated, last update, changed, last changed, "
    "last change, last edited, lastmod date, geändert, geändert am, zuletzt geändert, "
    "letzte änderung, änderungsdatum, dernière modification, date de modification, modifié le, "
    "última modificación, fecha de modificación, última modificação, ultima modifica, "
    "laatst gewijzigd, poslední změna, změněno, ostatnia modyfikacja, дата изменения, 最終更新日"
)
TITLE = _folded(
    "title, title 1, page title, titel, titel 1, titre, titre 1, título, título 1, titolo, "
    "titolo 1, titulek, tytuł, заголовок"
)
PRIORITY = _folded("priority")
CHANGEFREQ = _folded("changefreq, change frequency")

# Columns of URLs that describe a page and are not its address.
ABOUT_THE_PAGE = re.compile(
    "canonical|kanonisch|redirect|weiterleit|encoded|image|img|thumbnail|video|hreflang|alternate"
    "|amphtml|relnext|relprev|referr|foundon|linkedfrom|sitemap|domain|^host"
)
CRAWL_TIME = re.compile("crawl|timestamp")
