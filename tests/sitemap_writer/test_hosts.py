import pytest

from sitemap_writer.hosts import starts_with_host

HOSTS = "example.com shop.example.pl/a.html пример.рф localhost:8000/a 10.0.0.1 [::1]:80 a.zip/b"
PATHS = "about.html index.php/a v1.2/docs feed.rss sitemap.xml.gz urls.zip blog/a.com ./a.com /a"


@pytest.mark.parametrize("text", f"{HOSTS} {PATHS}".split())
def test_a_host_is_told_from_a_path(text):
    assert starts_with_host(text) == (text in HOSTS.split())
