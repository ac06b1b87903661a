import csv
from http.client import HTTPConnection

import pytest

from crawler.net.hosting.redirects import Redirects
from crawler.redirects.maps.reader import MapRow
from crawler.redirects.rules.apache import apache_rules
from crawler.redirects.rules.nginx import nginx_rules
from crawler.redirects.rules.plan import plan_rules
from crawler.redirects.rules.static_hosts import static_host_rules
from crawler.urls.identity import identity, join
from tests.support.web_servers import free_port, serving_rules

SITE = "https://example.com"
MOVES = {
    "/plain": "/new/plain",
    "/about/index.html": "/about/",
    "/index.html": "/new/start",
    "/Case": "/case",
    "/TWIN": "/new/upper",
    "/twin": "/new/lower",
    "/with space": "/new/with space",
    "/žluťoučký/kůň": "/new/příliš",
    "/каталог/%EA%EE%F2": "/new/кот",
    "/price$1/$uri": "/new/$1$host${HOME}/$",
    "/100%25/%251": "/new/%251%20%31",
    "/a;b{c}'d'(e)[f]+g*.|^": "/new/a;b{c}'d'(e)[f]&+|",
    '/quote"/%5C/%23': '/new/quote"/%5C/%23',
    "/line%0Abreak": "/new/line%0D%0ASet-Cookie:a=b",
    "/what%3F": "/new/what%3F",
    "/a%2Fb": "/new/slash",
    "/double//slash": "/double/slash",
    "/far": "/.//far.example/",
    "/item.php?id=1": "/new/one",
    "/item.php?id=10": "/new/ten?from=$1&x=%26",
    "/item.php?id=2&name=černý čaj": "/new/tea#price",
    "/item.php?tag[]=a$b&q=x+y": "/new/tags",
    "/item.php": "/new/items",
    "/shop": "/shop?page=all",
    "/sorted": "/new/list?sort=name",
    f"/{'long-' * 45}": f"/new/{'long-' * 45}",
}
ALSO = {
    "/plain?gclid=a%20b": "/new/plain?gclid=a%20b",
    "/sorted?gclid=1": "/new/list?sort=name",
    "/%c5%belu%c5%a5ou%c4%8dk%c3%bd/k%c5%af%c5%88": "/new/příliš",
    "/price%241/%24uri": "/new/$1$host${HOME}/$",
    "/item.php?tag%5B%5D=a%24b&q=x%20y": "/new/tags",
    **dict.fromkeys(["/plain/more", "/x/plain", "/indexxhtml", "/item.php?id=11", "/a/b", "/Twin"]),
}


def plan_of(*pairs):
    rows = (
        MapRow(join(SITE, old), new and join(SITE, new), line)
        for line, (old, new) in enumerate(pairs, 1)
    )
    return plan_rules(rows)


def kinds(plan):
    return {problem.line: problem.kind for problem in plan.problems}


def leads_to(port, url, host=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=20)
    connection.request("GET", "/" + url.split("/", 3)[3], headers={"Host": host} if host else {})
    response = connection.getresponse()
    connection.close()
    assert response.status in (200, 301, 404), url
    return response.headers["Location"] and identity(join(url, response.headers["Location"]))


@pytest.mark.parametrize("server", ["nginx", "apache", "htaccess"])
def test_a_real_server_sends_each_url_to_its_target_and_no_other(server, sitecomb):
    port, rules = free_port(), sitecomb.folder / "rules.conf"
    site = f"http://127.0.0.1:{port}"
    with (sitecomb.folder / "map.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("Old URL", "New URL"), *MOVES.items()])
    kind = "nginx" if server == "nginx" else "apache"
    sitecomb("redirects", "rules", "map.csv", "--site", site, "--format", kind, "-o", rules)
    wanted = MOVES | ALSO | dict.fromkeys(new.partition("#")[0] for new in MOVES.values())
    with serving_rules(server, rules, port):
        found = {old: leads_to(port, join(site, old)) for old in wanted}
        checked = sitecomb("redirects", "check", "map.csv", "--site", site, "--json", code=None)
    assert found == {old: new and identity(join(site, new)) for old, new in wanted.items()}
    assert checked.code == 0, [row for row in checked.json["rows"] if row["result"] != "right"]
    assert len(checked.json["rows"]) == len(MOVES)


@pytest.mark.parametrize(("server", "write"), [("nginx", nginx_rules), ("apache", apache_rules)])
def test_one_server_tells_hosts_apart(server, write, tmp_path):
    plan = plan_of(
        ("https://old.example/a", "https://new.example/a"),
        ("https://old.example/b?x=$", "https://new.example/b"),
        ("https://blog.example/a", "https://new.example/blog"),
    )
    port, rules = free_port(), tmp_path / "rules.conf"
    rules.write_text("\n".join(write(plan)))
    with serving_rules(server, rules, port):
        found = [
            leads_to(port, f"{SITE}{path}", f"{host}.example")
            for host, path in [("www.old", "/a"), ("old", "/b?x=$"), ("blog", "/a"), ("new", "/a")]
        ]
    assert found == [*(f"https://new.example/{path}" for path in ("a", "b", "blog")), None]


@pytest.mark.parametrize(
    ("pairs", "problems", "rules"),
    [
        ([("/a", "/b"), ("/a", "/b"), ("/c", "")], {}, {"/a": "/b"}),
        (
            [("/b", "/c"), ("/a", "/b"), ("/c", "/d#x")],
            {1: "chain", 2: "chain"},
            dict.fromkeys(["/a", "/b", "/c"], "/d#x"),
        ),
        ([("/a", "/a#top")], {1: "loop"}, {}),
        ([("/x", "/a"), ("/a", "/b"), ("/b", "/a")], dict.fromkeys([1, 2, 3], "loop"), {}),
        ([("/a$", "/b"), ("/a%24", "/c")], {1: "conflict", 2: "conflict"}, {}),
        ([("http://www.example.com/a", "/a")], {1: "cannot_express"}, {}),
        ([("/#/about", "/about"), ("/a%00", "/a")], dict.fromkeys([1, 2], "cannot_express"), {}),
    ],
)
def test_rows_that_disagree_are_named(pairs, problems, rules):
    plan = plan_of(*pairs)
    assert kinds(plan) == problems
    assert {rule.old.removeprefix(SITE): rule.location for rule in plan.rules} == rules


@pytest.mark.parametrize("write", [nginx_rules, apache_rules])
def test_a_url_that_would_break_the_configuration_is_named(write):
    plan = plan_of(("/a", "/" + "x" * 9000), ("/b", "/c"))
    assert "xxx" not in "".join(write(plan))
    assert kinds(plan) == {1: "cannot_express"}


def test_redirects_file_holds_what_it_can_and_names_the_rest():
    more = {"/wiki/Help:Me": "/h", "/dir": "/dir/", "/s": "/x/:splat", "/p?7": "/7"}
    more |= {"/t": "/1", "/t/": "/2"}
    plan = plan_of(*(MOVES | more).items())
    rules = Redirects("\n".join(static_host_rules(plan)))
    assert rules.problems == []
    refused = {old for line, old in enumerate(MOVES | more, 1) if line in kinds(plan)}
    assert refused == {*more, "/shop", "/a;b{c}'d'(e)[f]+g*.|^"}
    for old in MOVES.keys() - refused - {"/item.php?tag[]=a$b&q=x+y"}:
        outcome = rules.apply(join(SITE, old), has_file=False)
        assert identity(outcome.target) == identity(join(SITE, MOVES[old])).partition("#")[0]


def test_the_command_writes_the_sound_rows_and_fails_for_the_others(sitecomb):
    (sitecomb.folder / "map.txt").write_text("/a -> /b\n/c -> /d\n/d -> /c\n")
    line = "redirects", "rules", "map.txt", "--site", SITE, "--format", "_redirects"
    result = sitecomb(*line, code=4)
    assert result.out.splitlines()[1:] == ["/a /b 301"]
    assert f"loop: line 2, {SITE}/c" in result.err
    document = sitecomb(*line, "--json", code=4).json
    assert (document["rules"], len(document["problems"])) == (1, 2)
    assert "--force" in sitecomb(*line, "-o", "map.txt", code=2).err
