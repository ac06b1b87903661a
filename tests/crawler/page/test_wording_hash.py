from crawler.page.wording_hash import hash_wording, says_empty

SITE = "https://site.example"


def test_ignores_digits_and_dates():
    assert hash_wording(f"{SITE}/a", "May 2026", "Friday 1st: 3 rooms") == hash_wording(
        f"{SITE}/a", "September 1999", "Monday 22nd: 14 rooms"
    )


def test_ignores_echoes_of_the_url():
    assert hash_wording(f"{SITE}/t/red", "Red", "Tagged red") == hash_wording(
        f"{SITE}/t/blue", "Blue", "Tagged blue"
    )


def test_follows_the_wording():
    for filler in ("", "Lorem ipsum " * 1000):
        assert hash_wording(f"{SITE}/", "", f"Cats 1 {filler}") == hash_wording(
            f"{SITE}/", "", f"Cats 123 {filler}"
        )
        assert hash_wording(f"{SITE}/", "", f"Cats {filler}") != hash_wording(
            f"{SITE}/", "", f"Dogs {filler}"
        )
        assert hash_wording(f"{SITE}/", "", f"{filler} 猫") != hash_wording(
            f"{SITE}/", "", f"{filler} 犬"
        )


def test_fits_a_signed_64_bit_column():
    assert all(
        -(2**63) <= hash_wording(f"{SITE}/", "\ud800", "x" * n) < 2**63 for n in range(0, 4000, 7)
    )


def test_tells_an_empty_list():
    assert says_empty(hash_wording(f"{SITE}/", "Page 9", "No results."))
    assert not says_empty(hash_wording(f"{SITE}/", "Lamp", "No reviews yet."))
