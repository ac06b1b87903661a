import pytest

from crawler.errors import UsageError
from crawler.traffic.logs.ranges import read_ranges

PUBLISHED = """{"creationTime": "2025-03-14T12:00:00", "prefixes": [
    {"ipv4Prefix": "192.0.2.0/27"}, {"ipv4Prefix": "192.0.2.8/29"}, {"ipv4Prefix": "192.0.2.32/32"},
    {"ipv6Prefix": "2001:db8::/64"}]}"""
LINES = "# Ours\r\n192.0.2.0/27  # the first\r\n\r\n 192.0.2.32\r\n2001:DB8::/64"
HOLDS = {
    **dict.fromkeys(["192.0.2.0", "192.0.2.31", "192.0.2.32", "2001:db8::7"], True),
    **dict.fromkeys(["::ffff:192.0.2.1", "192.0.2.1:443", "[2001:db8::7]:80", "192.0.2.1,"], True),
    **dict.fromkeys(["192.0.1.255", "192.0.2.33", "2001:db8:0:1::", "::192.0.2.1"], False),
    **dict.fromkeys(["-", "", "crawl.example"], None),
}


@pytest.mark.parametrize("data", [PUBLISHED.encode("utf-8-sig"), LINES.encode("utf-16")])
def test_both_forms_hold_the_same_addresses(tmp_path, data):
    (tmp_path / "r").write_bytes(data)
    ranges = read_ranges([f"Google={tmp_path / 'r'}"])["google"]
    assert {address: ranges.holds(address) for address in HOLDS} == HOLDS


@pytest.mark.parametrize(
    ("given", "text", "message"),
    [
        ("{}", LINES, "an engine and a file"),
        ("goggle={}", LINES, "not one of google, bing"),
        ("bing={}x", LINES, "cannot read"),
        ("bing={}", "# none\n", "has no ranges"),
        ("bing={}", "192.0.2.0/27\n<html>", "line 2 of"),
        ("bing={}", PUBLISHED[:-9], "Download it again"),
        ("bing={}", '{"prefixes": [{"ip": "192.0.2.0/27"}]}', "prefix 1 of"),
        pytest.param("bing={}", " " * 2**21, "over 1 MB", id="large"),
    ],
)
def test_bad_ranges_are_refused(tmp_path, given, text, message):
    (tmp_path / "r").write_text(text)
    with pytest.raises(UsageError, match=message):
        read_ranges([given.format(tmp_path / "r")])
