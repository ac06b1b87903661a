"""Whether a heading speaks of the old address or the new. Where none does, the old comes first."""

import re

from sitemap_writer.reading.tables.headers import fold

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")


def _pattern(words: str) -> re.Pattern[str]:
    """A `*` stands for the rest of a word, in languages that inflect, compound or do not space."""
    return re.compile("|".join(".*".join(map(fold, word.split("*"))) for word in words.split()))


_OLD = _pattern(
    "old* source* origin* legacy previous former before existing request* "
    "alt alte* alturl quell* bisher* vorher* ursprüng* ancien* avant antig* viej* anterior* "
    "origen origem vecchi* precedent* oud oude bron* star* původní* pôvodn* zdroj* źródł* "
    "poprzedni* régi eredeti forrás* vech* eski kaynak gam* vanha* стар* исходн* источник* откуда "
    "было звідки παλι* *旧* *舊* *元 原* *이전* *기존* *قديم* ישנ* cũ lama"
)
_NEW = _pattern(
    "new* target* dest* successor* expected intended after suggest* replacement "
    "neu* ziel* nachher nouv* cible après nuev* nuov* nov* nieuw* doel* cíl* cieľ* nowy nowa nowe "
    "docelow* új cél* nou noua yeni hedef ny nya nye uusi нов* цел* ціл* куда куди стало назначен* "
    "νέ* *新* *先 *目标* 새* *جديد* חדש* mới baru"
)
# These also occur in passing, as in "URL to redirect", so they count for less.
_FROM = _pattern("from current von aktuell* actuel* actual desde van z ze odkud současn* текущ*")
_TO = _pattern("to nach vers hacia para naar na kam на redirect* weiterleit* přesměr* редирект*")


def side(heading: str) -> int:
    """Below zero for the old address, above for the new; further from zero where it is plain."""
    words = [fold(word) for word in _WORD.findall(heading)]
    for weight, pattern in ((-2, _OLD), (2, _NEW), (-1, _FROM), (1, _TO)):
        if any(map(pattern.fullmatch, words)):
            return weight
    return 0
