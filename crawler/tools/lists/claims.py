"""What a row of another tool's export says about its URL."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from crawler.page.headers import HTML_TYPES, PDF_TYPES
from sitemap_writer.reading.tables.headers import fold

# Screaming Frog translates its headings and terms. These match them once folded.
_HEADINGS = {
    "indexability": "indexability|indexable|indexierbarkeit|indexabilite|indexabilidade?"
    "|indicizzabilita",
    "reason": "indexabilitystatus|indexierbarkeitsstatus|statutdindexabilite"
    "|estadodeindexabilidad|stato(di)?indicizzabilita|statusd[ae]indexabilidade",
    "status": "(http)?statuscode|httpstatus|httpcode|responsecode|codehttp|codedereponse"
    "|codigode(respuesta|resposta|status)|codicedi(risposta|stato)",
    "type": "content|contenttype|mimetype|inhaltstyp|typedecontenu|tipodecontenido"
    "|tipodicontenuto|tipodeconteudo",
}
_NEGATIVE = re.compile("no|nicht|nao|false$|0$")
_MEDIA_TYPE = re.compile(r"(?:text|image|application|audio|video|font|binary|model)/[\w.+-]+")
_PAGE_TYPES = HTML_TYPES | PDF_TYPES
_ASSET_ENDING = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|css|m?js|woff2?|ttf|otf|eot|mp[34]|webm)$", re.I
)


class Claim(NamedTuple):
    is_page: bool  # and not an image, a script or the like
    objection: str | None  # why it is not indexable; None if it is, or the row does not say


def makes_claims(cells: Mapping[str, str]) -> bool:
    """Whether the row is from a crawler's export, and not from a list that somebody chose."""
    return bool(cells and _fields(tuple(cells)))


def claimed_cells(cells: Mapping[str, str]) -> dict[str, str]:
    """Those of "indexability", "reason", "status" and "type" that the row has."""
    return {field: cells[heading] for field, heading in _fields(tuple(cells))}


def claim_of(url: str, cells: Mapping[str, str]) -> Claim:
    said = claimed_cells(cells)
    code = re.match(r"\d+", said.get("status", ""))
    status = code[0] if code else None
    media_type = _MEDIA_TYPE.match(said.get("type", "").lower())
    if media_type and status in (None, "200"):  # an error page's type says nothing of the URL
        is_page = media_type[0] in _PAGE_TYPES
    else:
        is_page = not _ASSET_ENDING.search(url.partition("?")[0])
    answer = None if status in (None, "200") else f"status {status}"
    if not (indexability := said.get("indexability")):
        return Claim(is_page, answer)
    if not _NEGATIVE.match(_fold_term(indexability)):
        return Claim(is_page, None)
    return Claim(
        is_page, ", ".join(filter(None, (said.get("reason"), answer))) or "no reason given"
    )


_fold_term = lru_cache(64)(fold)


@lru_cache(16)
def _fields(headings: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each field with its heading; the leftmost comes last, and so counts."""
    return [
        (field, heading)
        for heading in reversed(headings)
        for field, names in _HEADINGS.items()
        if re.fullmatch(names, fold(heading))
    ]
