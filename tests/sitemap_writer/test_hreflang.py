import pytest

from sitemap_writer.hreflang import hreflang_problem, normalise_hreflang


@pytest.mark.parametrize(
    ("code", "normal"),
    [("EN", "en"), (" en-gb ", "en-GB"), ("zh-hant-tw", "zh-Hant-TW"), ("X-Default", "x-default")],
)
def test_good_codes_get_their_usual_case(code, normal):
    assert normalise_hreflang(code) == normal
    assert hreflang_problem(code) is None


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("en_US", "hyphen"),
        ("en-UK", "GB"),
        ("en-EU", "EU is not"),
        ("es-419", "419 is not"),
        ("US", "en-US"),
        ("jp", "perhaps ja"),
        ("eng", "two-letter"),
        ("zh-Abcd", "script"),
        ("", "such as"),
        ("en-US-x", "such as"),
    ],
)
def test_bad_codes_are_explained(code, hint):
    assert normalise_hreflang(code) is None
    assert hint in hreflang_problem(code)
