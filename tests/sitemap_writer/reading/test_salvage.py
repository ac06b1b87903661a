import gzip

import pytest

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.xml.salvage import salvage_urls

HOME = "https://example.com/"
A, B = (f"<url><loc>{HOME}{name}</loc></url>" for name in "ab")
WHOLE = f'<?xml version="1.0"?>\n<urlset>{A}{B}</urlset>'


def names(text):
    data = text.encode() if isinstance(text, str) else text
    for row in salvage_urls(data, "old.xml", HOME):
        yield row.url.removeprefix(HOME) + "*" * row.is_sitemap


@pytest.mark.parametrize(
    "text",
    [
        f"<br />\n<b>Notice</b>: Undefined index in <b>/www/map.php</b><br />\n{WHOLE}",
        "Deprecated: something in\n/www/map.php\n" * 5_000 + WHOLE,
        f"<urlset><urlset>{A}</urlset>{B}</urlset>",
        f"<urlset>{A}</urlset><?xml version='1.0'?><urlset>{B}</urlset><script>x()</script>",
        f"<urlset>{A}<!-- <url><loc>{HOME}no</loc></url> -->{B}</urlset>",
        f"<urlset><url><image:image><image:loc>{HOME}no.png</image:loc></image:image>"
        f"<loc>\n <![CDATA[{HOME}a]]>\n</loc><url><loc/></url><url><loc> /b </loc></urlset>",
        f"<s:urlset>{(A + B).replace('<', '<s:').replace('<s:/', '</s:')}</s:urlset>",
        gzip.compress(f"Notice\n{WHOLE}".encode(), mtime=0),
        WHOLE.encode("utf-16"),
        f"{HOME}a\n{HOME}b\n",
        f"<rss><channel><image><url>{HOME}no.png</url></image><item><link>{HOME}a</link></item>"
        f"<item><link>{HOME}b</link></item></channel></rss>",
    ],
    ids=range(11),
)
def test_whatever_is_around_the_addresses(text):
    assert list(names(text)) == ["a", "b"]


def test_ampersands_and_indexes():
    text = "<sitemapindex><sitemap><loc>/q&a?x&copy=1&amp;y&#38;z</loc></sitemap></sitemapindex>"
    assert list(names(text)) == ["q&a?x&copy=1&y&z*"]


def test_no_address_is_lost_between_blocks():
    wanted = [str(number) for number in range(20_000)]
    entries = "".join(f"<url><loc>{HOME}{name}</loc></url>" for name in wanted)
    assert list(names(f"<urlset>{entries}</urlset>")) == wanted


def test_a_cut_off_file_gives_its_whole_addresses_and_then_says_so():
    found = names(f"<urlset>{A}<url><loc>{HOME}half")
    assert next(found) == "a"
    with pytest.raises(SitemapError, match="cut short"):
        next(found)


@pytest.mark.parametrize(
    "text",
    ["", "Not found", "<html><p>Welcome", "<urlset><url><lo", "<url><loc>{site}/a</loc></urlset>"],
)
def test_what_is_no_sitemap(text):
    with pytest.raises(SitemapError):
        list(names(text))
