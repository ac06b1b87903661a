from crawler.page.wording_hash import gist, says_empty

SITE = "https://site.example"


def test_ignores_digits_and_dates():
    assert gist(f"{SITE}/a", "May 2026", "Friday 1st: 3 rooms") == gist(
        f"{SITE}/a", "September 1999", "Monday 22nd: 14 rooms"
    )


def test_ignores_echoes_of_the_url():
    assert gist(f"{SITE}/t/red", "Red", "Tagged red") == gist(
        f"{SITE}/t/blue", "Blue", "Tagged blue"
    )


def test_follows_the_wording():
    for filler in ("", "Lorem ipsum " * 1000):
        assert gist(f"{SITE}/", "", f"Cats 1 {filler}") == gist(
            f"{SITE}/", "", f"Cats 123 {filler}"
        )
        assert gist(f"{SITE}/", "", f"Cats {filler}") != gist(f"{SITE}/", "", f"Dogs {filler}")
        assert gist(f"{SITE}/", "", f"{filler} 猫") != gist(f"{SITE}/", "", f"{filler} 犬")


def test_fits_a_signed_64_bit_column():
    assert all(-(2**63) <= gist(f"{SITE}/", "\ud800", "x" * n) < 2**63 for n in range(0, 4000, 7))


def test_tells_an_empty_list():
    assert says_empty(gist(f"{SITE}/", "Page 9", "No results."))
    assert not says_empty(gist(f"{SITE}/", "Lamp", "No reviews yet."))
