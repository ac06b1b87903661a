from itertools import product

from ada_url import normalize_url

from sitemap_writer.reading.addresses import PLAIN_URL, form_of


def test_the_shortcut_passes_only_what_the_parser_leaves_alone():
    hosts = ["a.com", "A.com", "a.com:443", "xn--a.com", "1.2", "a.0x1", "-.a", "u@a.com"]
    tails = ["", *map("".join, product("/.Z?=~'\\é ", repeat=4))]
    passed = [
        url for h, t in product(hosts, tails) if PLAIN_URL.fullmatch(url := f"https://{h}{t}")
    ]
    assert len(passed) > 50
    assert [normalize_url(url) for url in passed] == passed


def test_a_picture_s_name_is_a_path_and_no_host():
    assert {form_of(name) for name in ("plan.svg", "photo.webp")} == {"loose"}
