import json
import sqlite3
import threading
from contextlib import closing

import crawler
from tests.support.command import queued, wait_until
from tests.support.site import page


def test_a_running_crawl_is_read_and_left_alone(serve, sitecomb):
    released = threading.Event()
    slow = page("/late", "/gone", title="Slow")
    site = serve({"/": page("/gone", "/slow"), "/slow": lambda _: released.wait(60) and slow})
    process = sitecomb.start(*sitecomb.crawl_line(site, "--timeout", "90"))
    wait_until(lambda: site.hits["/slow"])
    wait_until(lambda: queued(sitecomb.state) == [f"{site.origin}/slow"])

    exported = sitecomb("export", "pages", "--format", "jsonl", "--state", "state.db")
    rows = [json.loads(line) for line in exported.out.splitlines()]
    assert [(row["verdict"], row["indexability"]) for row in rows] == [
        ("listed", "Indexable"),
        ("client_error", "Non-Indexable"),
        ("queued", None),
    ]
    others = [sitecomb(*line, "--state", "state.db") for line in (("report", "r"), ("why", "/"))]
    assert all("This crawl is unfinished" in each.err for each in (exported, *others))
    with closing(sqlite3.connect(sitecomb.state)) as sql:
        assert sql.execute("SELECT * FROM audit_pages").fetchall() == []

    with crawler.open_crawl(sitecomb.state) as crawl:
        assert not crawl.finished
        broken = [each.source for each in crawl.findings() if each.check_id == "broken-link"]
        assert broken == [site.url]
        assert (crawl.why("/slow").verdict, crawl.why("/slow").crawl_finished) == (None, False)
        released.set()
        assert process.wait(60) == 0
    with crawler.open_crawl(sitecomb.state) as crawl:
        assert crawl.finished
        assert sum(each.check_id == "broken-link" for each in crawl.findings()) == 3
