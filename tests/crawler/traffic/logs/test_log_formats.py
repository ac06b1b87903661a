import bz2
import gzip
import json
import lzma

import pytest

from crawler.traffic.kinds import is_log
from crawler.traffic.logs.bots import engine_of
from crawler.traffic.logs.formats import LogReader
from crawler.traffic.logs.lines import LogFile
from tests.support.access_logs import BING, BROWSER, GOOGLE, NOON, line

PLAIN = line("/a?b=1")
NGINX = {"remote_addr": "192.0.2.1", "status": "200", "http_user_agent": GOOGLE}
CADDY = {"remote_ip": "10.0.0.1", "client_ip": "192.0.2.1", "host": "a.test", "uri": "/a?b=1"}
IIS = "#Fields: date time cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status\r\n"
CLOUDFRONT = (
    "#Version: 1.0\n#Fields: date time x-edge-location c-ip cs(Host) cs-uri-stem sc-status"
    " cs(User-Agent) cs-uri-query x-host-header\n2025-03-14\t12:00:00\tPRG50\t192.0.2.1\t"
    f"d1.cloudfront.test\t/a\t200\t{GOOGLE.replace(' ', '%20')}\tb=1\ta.test\n"
)


def read(tmp_path, data):
    path = tmp_path / "log"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    assert is_log(path)
    reader = LogReader()
    return [each for lines in LogFile(path).blocks() for each in reader.requests(lines)], reader


def nginx(**fields):
    return json.dumps(NGINX | fields)


def caddy(**headers):
    return json.dumps({"ts": NOON + 0.5, "status": 200, "request": CADDY | {"headers": headers}})


FORMATS = {
    "combined": (PLAIN, ""),
    "no last line end": (PLAIN.strip(), ""),
    "Windows": ("\ufeff" + PLAIN.replace("\n", "\r\n\r\n"), ""),
    "zone": (PLAIN.replace("12:00:00 +0000", "06:30:00 -0530"), ""),
    "vhost": (f"a.test:443 {PLAIN}", "a.test:443"),
    "user with a space": (PLAIN.replace("- - [", "- Jan Novák ["), ""),
    "extra fields": (PLAIN.replace("\n", ' "203.0.113.9" rt=0.004\n'), ""),
    "escaped quotes": (PLAIN.replace('"-"', r'"/?q=\"x\" \\"'), ""),
    "truncated in place": ("\0" * 300_000 + PLAIN, ""),
    "gzip": (gzip.compress(b"\n") + gzip.compress(PLAIN.encode()), ""),
    "bzip2": (bz2.compress(PLAIN.encode()), ""),
    "xz": (lzma.compress(PLAIN.encode()), ""),
    "nginx": (nginx(time_iso8601="2025-03-14T13:00:00+01:00", request_uri="/a?b=1"), ""),
    "request line": (nginx(msec=f"{NOON}.123", request="GET /a?b=1 HTTP/2.0"), ""),
    "args": (nginx(time="14/Mar/2025:12:00:00 +0000", uri="/a", args="b=1", host="a"), "a"),
    "milliseconds": (nginx(timestamp=NOON * 1000, url="/a?b=1"), ""),
    "Caddy": (caddy(**{"User-Agent": [GOOGLE]}) + "\n" + caddy(), "a.test"),
    "IIS": (f"{IIS}2025-03-14 12:00:00 /a b=1 192.0.2.1 {GOOGLE.replace(' ', '+')} 200\r\n", ""),
    "CloudFront": (f"{IIS}{CLOUDFRONT}", "a.test"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_request(tmp_path, name):
    data, host = FORMATS[name]
    requests, reader = read(tmp_path, data)
    assert requests == [("google", NOON, host, "/a?b=1", 200, "192.0.2.1")]
    assert (reader.unreadable, reader.without_agent) == (0, 0)


@pytest.mark.parametrize(
    "data",
    [
        line("/č"),
        line(r"/\xC4\x8D"),
        nginx(ts=NOON, uri="/X").replace("X", r"\xC4\x8D"),
        CLOUDFRONT.replace("/a\t", "/%25C4%258D\t").replace("b=1", "-"),
    ],
)
def test_bytes_become_escapes(tmp_path, data):
    assert read(tmp_path, data)[0][0][3] == "/%C4%8D"


def test_bad_lines_are_counted_and_cost_no_others(tmp_path):
    bad = [
        *(PLAIN[:-20], PLAIN.replace("Mar", "Xyz"), PLAIN.replace(" 200 ", " 2000 "), "x" * 9000),
        *(nginx(ts=1e99, uri="/"), nginx(ts=NOON, uri=[1]), nginx(ts=NOON), '{"msg":"started"}'),
        '{"a":' * 5000,
    ]
    common = PLAIN.partition(' "-"')[0]
    text = "\n".join([line(agent=BROWSER), *map(str.strip, bad), common, PLAIN])
    requests, reader = read(tmp_path, text)
    assert len(requests) == 1
    assert (reader.lines, reader.unreadable, reader.without_agent) == (len(bad) + 3, len(bad), 1)
    assert reader.first_unreadable == 3


@pytest.mark.parametrize(
    ("agent", "engine"),
    [
        (GOOGLE, "google"),
        ("Googlebot-Image/1.0", "google"),
        (BING, "bing"),
        ("Mozilla/5.0 (compatible; YandexBot/3.0; +http://yandex.com/bots)", "yandex"),
        ("Mozilla/5.0 (compatible; YandexImages/3.0; +http://yandex.com/bots)", "yandex"),
        ("Mozilla/5.0+(compatible;+SeznamBot/4.0)", "seznam"),
        ("Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)", None),
        ("AdsBot-Google (+http://www.google.com/adsbot.html)", None),
        ("Otherbot/1.0 (like Googlebot)", None),
        ("Mozilla/5.0 Chrome/120 YaBrowser/24.1 YandexSearch/7.5", None),
        (BROWSER, None),
    ],
)
def test_engines_by_user_agent(agent, engine):
    assert engine_of(agent) == engine
