"""One page costs one URL, whatever its HTML."""

import asyncio
import signal

import psutil
import pytest

from crawler.engine.workers import parser_process
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.model import Job, Rule
from crawler.page.extract import ExtractOptions
from crawler.settings.crawl import Network
from crawler.urls.site import Site
from tests.support.command import is_gone, wait_until
from tests.support.pages import ENDLESS, LARGE, SWELLING
from tests.support.site import Reply, page

DEEP = [
    "<div>",
    "<DIV/>",
    "<b>",
    "<x-y>",
    "<div></span>",
    "<span><div></span>",
    "<b><div></b>",
    "<ul><li>",
    "<li><dd>",
    "<table><tr><td>",
    "<td><div></td>",
    "<form><div></form>",
    "<div><!-- </div> -->",
    '<div title="></div>">',
    "<div><script></div></script>",
    "<svg><style>",
    "<div></body>",
]
SLOPPY = [
    ("<table>", "<tr><td>1<th>2"),
    ("<table>", "<tr><td><font size=2><b>1</td></tr>"),
    ("", "<p>words"),
    ("", "<p><font size=2>words"),
    ("", "<font size=2>words"),
    ("<ul>", "<li><a href=x><span>words"),
    ("<dl>", "<dt>a<dd>b"),
    ("<select>", "<optgroup><option>a"),
    ("", "<a name=x>words"),
    ("", "<br><img src=x>"),
    ("", "<b><p>words</b></p>"),
    ("<svg>", '<path d="M0 0"/>'),
    ("<script>", "'<div>' +"),
    ("<!--", "<div> "),
    ("", '<a b="'),
]


def visit_all(serve, bodies):
    """The records, and the processes that were running after each."""
    site = serve({f"/{n}": Reply(body) for n, body in enumerate(bodies)})
    before, records, children = set(psutil.Process().children()), [], []

    async def main():
        worker = Worker(WorkerConfig(Site(site.url), Network(), ExtractOptions()))
        for n in range(len(bodies)):
            records.append(await worker.visit(Job(n, f"{site.url}{n}")))
            children.append(set(psutil.Process().children()) - before)
        await worker.close()

    asyncio.run(main())
    assert set(psutil.Process().children()) <= before
    return records, children


def test_deep_nesting_and_endless_tags_are_stopped(serve, monkeypatch):
    monkeypatch.setattr(parser_process, "_BASE_SECONDS", 0.01)
    monkeypatch.setattr(parser_process, "_SECONDS_PER_MB", 0)
    bodies = [unit * 200_000 for unit in DEEP]
    bodies += ["<div>" * 9_995 + "<hr>" * 100_000, "<div>" * 50_000 + "</div>" * 50_000, ENDLESS]
    records, _ = visit_all(serve, [*bodies, "<title>Next</title>"])
    assert [(each.failure.rule, each.failure.detail) for each in records[:-1]] == [
        (Rule.TOO_LARGE, "its HTML takes over 0.01 s to parse")
    ] * len(bodies)
    assert records[-1].facts.title == "Next"


def test_long_real_pages_pass_through_one_process(serve):
    bodies = [
        "<title>Long</title>" + start + unit * 10_500 + "<br>" * 6000 for start, unit in SLOPPY
    ]
    records, children = visit_all(serve, ["<p>Small", *bodies])
    assert [each.failure for each in records] == [None] * len(records)
    assert not children[0] and len(children[1]) == 1 and children[1] == children[-1]


@pytest.mark.parametrize("flags", [(), ("--audit", "--workers", 1)], ids=["plain", "audit"])
def test_a_refused_page_is_asked_for_once_and_the_rest_is_listed(serve, sitecomb, flags):
    site = serve({"/": page("/swelling", "/large"), "/swelling": Reply(SWELLING)})
    site.routes |= {"/large": Reply(LARGE), "/behind": page()}
    result = sitecomb.crawl(site, *flags)
    assert sitecomb.listed() == {"/", "/large", "/behind"}
    assert site.hits["/swelling"] == 1 and "itself failed" not in result.err
    why = sitecomb.why(f"{site.url}swelling")
    assert why["rule"] == Rule.TOO_LARGE
    assert why["evidence"] == "its HTML takes over 512 MB of memory to parse"


@pytest.mark.parametrize(
    ("sign", "flags", "code"),
    [(signal.SIGTERM, (), 143), (signal.SIGKILL, (), -9), (0, ("--max-time", 2), 3)],
    ids=["term", "kill", "max-time"],
)
def test_a_run_stops_in_the_middle_of_a_parse(serve, sitecomb, sign, flags, code):
    site = serve({"/": page("/endless"), "/endless": Reply(ENDLESS)})
    process = sitecomb.start(*sitecomb.crawl_line(site, *flags))
    parent, children = psutil.Process(process.pid), []
    if sign:
        wait_until(lambda: any(each.cpu_times().user > 0.5 for each in parent.children()))
        children = parent.children()
        process.send_signal(sign)
    _, err = process.communicate()
    assert process.returncode == code and "Traceback" not in err
    wait_until(lambda: all(map(is_gone, children)))
