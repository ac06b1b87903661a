import pytest

from crawler.net.lists import locate


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("example.com", "https://example.com/"),
        ("example.com/a.xml", "https://example.com/a.xml"),
        ("HTTP://me:secret@Example.com", "http://example.com/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("mirror.example", "https://mirror.example/"),
        ("mirror.example/", "mirror.example/robots.txt"),
        ("mirror.example/a.xml", "mirror.example/a.xml"),
        ("robots.draft", "robots.draft"),
        *((same, same) for same in ("-", "missing.xml.gz", "out/missing", "/no/a.com", "x" * 300)),
    ],
)
def test_a_source_is_an_address_only_if_it_is_no_file(given, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mirror.example").mkdir()
    (tmp_path / "mirror.example/a.xml").touch()
    (tmp_path / "robots.draft").touch()
    assert locate(given, inside="robots.txt") == meant
