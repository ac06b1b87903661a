"""What a typed text finds in a page's stored text."""

import unicodedata
from functools import cache

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler.errors import UsageError
from crawler.page.content.text import read_text
from crawler.page.tags import Tags
from crawler.search.results import make_query


@cache
def query(text, is_regex=False, is_case_sensitive=False):
    how = {"is_regex": is_regex, "is_case_sensitive": is_case_sensitive}
    return make_query(text, **how, in_source=False, lacks=False)


def found(html, text, **how):
    return query(text, **how)(read_text(Tags(LexborHTMLParser(html)))[0].pack())


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("text", "having", "lacking"),
    [
        (
            nfd("Kůň 1 000"),
            ["KŮŇ 1&nbsp;000", nfd("kůň 1\u202f000"), "<b>k</b>ů&shy;ň<p>\n 1 <img src=a>000"],
            ["kun 1 000", "kůň 1000", "<img src='kůň 1 000' alt='kůň 1 000'>"],
        ),
        ("ДОСТАВКА ος", ["доставка ΟΣ", "<title>Доставка οσ</title>"], ["<script>доставка ος"]),
        ("ßtraße İl", ["SSTRASSE il", "ßtrasse İL", "sstraße Il"], ["strase il"]),
        (
            "12 m2 ('o-fi')",
            ["１２ m² (‘o–ﬁ’)", "12 m<sup>2</sup> ('o-fi')"],
            ["<a>1</a>2 m2 ('o-fi')"],
        ),
    ],
)
def test_a_phrase_is_found_however_it_is_spelled(text, having, lacking):
    assert [html for html in having + lacking if found(html, text)] == having


def test_case_counts_on_request():
    assert found("Čaj čaj ČAJ", "Čaj", is_case_sensitive=True).total == 1
    assert found("Čaj čaj ČAJ", "Č.j", is_regex=True, is_case_sensitive=True).total == 1


def test_an_expression_sees_single_plain_spaces():
    html = nfd("<td>1&nbsp;290</td>\n<td>KČ</td>")
    assert found(html, nfd("^\\d\xa0\\d+ kč$"), is_regex=True) == (1, [("", "1 290 KČ", "")])


def test_all_matches_are_counted_and_the_first_are_shown_between_whole_words():
    matches = found(
        f"<p>{'before ' * 99}tea,\n\n{' after' * 99}{' tea' * 20}", "tea", is_regex=True
    )
    assert (matches.total, len(matches.excerpts)) == (21, 10)
    assert matches.excerpts[0] == (f"…{'before ' * 7}", "tea", f",{' after' * 8}…")


@pytest.mark.parametrize(
    ("text", "is_regex", "message"),
    [
        (" \xad", False, "blank"),
        ("a" * 2_001, False, "over 2,000"),
        ("\udcff", False, "not text"),
        ("(", True, "not a regular expression"),
        ("a{99999999999}", True, "not a regular expression"),
        ("[[:digit:]]", True, "ambiguous"),
        ("", True, "empty"),
    ],
    ids=range(7),
)
def test_a_wrong_text_is_refused(text, is_regex, message):
    with pytest.raises(UsageError, match=message):
        query(text, is_regex)
