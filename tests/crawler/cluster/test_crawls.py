"""The command against a real scheduler and real worker processes."""

import os
import shutil
import ssl
import subprocess
import sys
import threading
from base64 import b64encode
from contextlib import contextmanager

import psutil
import pytest
import trustme

from crawler.errors import UsageError
from crawler.render.setup import ChromiumRendering
from crawler.settings.render import Render
from tests.support.cluster import Cluster, sockets
from tests.support.command import wait_until
from tests.support.pages import LARGE, SWELLING
from tests.support.shared import SHARED
from tests.support.site import NOT_FOUND, Reply, page, redirect, star

pytest.importorskip("distributed")

DATED = {"Last-Modified": "Mon, 03 Mar 2025 10:00:00 GMT"}
MAKE_SHOP = SHARED / "testbed" / "make_shop.py"
LIMIT = 10


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("shared"))
    yield cluster
    cluster.close()


@pytest.fixture
def pair(shared_cluster):
    return shared_cluster.staff(2)


@pytest.fixture
def new_cluster(tmp_path):
    clusters = []

    def start(**options):
        clusters.append(Cluster(tmp_path / "cluster", **options))
        return clusters[-1]

    yield start
    for cluster in clusters:
        cluster.close()


def own_shop():
    """What answers its requests, and the paths that belong in its sitemap."""
    routes = {"/": page(*(f"/c{n}/" for n in range(8)), "/old", "/gone", "/hidden", headers=DATED)}
    for category in range(8):
        products = [f"/c{category}/p{n}" for n in range(15)]
        routes[f"/c{category}/"] = page(*products, title=f"Shelf {category}", headers=DATED)
        routes |= {path: page("/", title=path, headers=DATED) for path in products}
    unlisted = {"/old": redirect("/c0/"), "/hidden": page(headers={"X-Robots-Tag": "noindex"})}
    return lambda request: (routes | unlisted).get(request.target, NOT_FOUND), set(routes)


def generated_shop(folder):
    subprocess.run([sys.executable, MAKE_SHOP, folder, "120"], check=True)

    def as_nginx_does(request):
        path = request.target.partition("?")[0]
        if path.startswith("/old/"):
            return redirect(f"/c/{path[5:]}/")
        file = folder / "site" / (path[1:] + ("index.html" if path.endswith("/") else ""))
        if not file.is_file():
            return NOT_FOUND
        headers = DATED | ({"X-Robots-Tag": "noindex"} if path.endswith("99.html") else {})
        if file.suffix != ".html":
            headers["Content-Type"] = "application/octet-stream"
        return Reply(file.read_bytes(), headers=headers)

    return as_nginx_does, set((folder / "expected.txt").read_text().split())


@contextmanager
def holding(site, is_held):
    """Such requests wait for the end of the block, so that the crawl cannot outrun the test."""
    released, held = threading.Event(), []

    def route(request):
        if is_held(request):
            held.append(request)
            released.wait()
        return answer(request)

    answer, site.fallback = site.fallback, route
    try:
        yield held
    finally:
        site.fallback = answer
        released.set()


def hear(crawl, words):
    assert any(words in line for line in crawl.stderr), f"it ended without saying {words!r}"


def start_on_both(pair, sitecomb, site, *flags):
    """A crawl begins with the first worker that is ready, and a small one could end with it too.

    So its look for a sitemap, which comes before any job, lasts until both are.
    """
    with holding(site, lambda request: request.target == "/sitemap.xml"):
        crawl = start_on(pair, sitecomb, site, *flags)
        for _ in range(2):
            hear(crawl, "Using the worker")
    return crawl


def start_on(cluster, sitecomb, site, *flags):
    line = sitecomb.crawl_line(site, "--cluster", cluster.address, *flags)
    return sitecomb.start(*line, env=cluster.env)


def finish(process, code=0):
    _, err = process.communicate(timeout=100)
    assert process.returncode == code and "Traceback" not in err, err
    return err


def fetching(cluster, site):
    """The nodes that hold a connection to the site."""
    return [
        node
        for node in cluster.nodes
        if any(each.raddr and each.raddr.port == site.server_port for each in sockets(node))
    ]


def take_sitemap(sitecomb, site):
    """And forget the crawl, so that the next is a first one too."""
    data = sitecomb.sitemap.read_bytes()
    shutil.rmtree(sitecomb.out)
    for path in sitecomb.folder.glob("state.db*"):
        path.unlink()
    assert site.most_at_once <= LIMIT
    site.forget()
    return data


def test_workers_share_the_rate_and_cookies_and_pass_a_slow_page(pair, sitecomb, serve):
    members = [f"/member{n}" for n in range(30)]
    routes = {"/": page("/slow", "/door"), "/door": page(*members, headers={"Set-Cookie": "in=1"})}

    def inside(request):
        is_let_in = request.target in members and request.headers["Cookie"] == "in=1"
        return page(title=request.target) if is_let_in or request.target == "/slow" else NOT_FOUND

    site = serve(routes, inside)
    with holding(site, lambda request: request.target == "/slow"):
        flags = "--rate", 40, "--retries", 0, "--timeout", 100, "--keep-cookies"
        crawl = start_on_both(pair, sitecomb, site, *flags)
        wait_until(lambda: all(site.hits[path] for path in members))
        wait_until(lambda: len(fetching(pair, site)) == 2)
    finish(crawl)

    assert sitecomb.listed() == {"/", "/slow", "/door", *members}
    # No member is known before the door is asked for, and a busy machine only makes them later.
    (door,) = (request.at for request in site.requests if request.target == "/door")
    times = [request.at - door for request in site.requests if request.target in members]
    assert all(count <= 2 + 40 * seconds for count, seconds in enumerate(sorted(times), 1))


def test_workers_pass_a_gate_with_the_start_urls_cookies(pair, sitecomb, serve):
    pages = star(30)
    site = serve(
        {"/": Reply(pages["/"].body, headers={"Set-Cookie": "in=1"})},
        lambda r: pages.get(r.target, NOT_FOUND) if r.headers["Cookie"] == "in=1" else NOT_FOUND,
    )
    finish(start_on_both(pair, sitecomb, site))
    assert sitecomb.listed() == set(pages)


def test_every_runner_writes_the_same_sitemap(pair, sitecomb, serve, tmp_path):
    answer, expected = generated_shop(tmp_path / "shop") if MAKE_SHOP.exists() else own_shop()
    site, flags = serve(fallback=answer), ("--concurrency", LIMIT)
    sitecomb.crawl(site, *flags, "--workers", 0)
    assert sitecomb.listed() == expected
    alone = take_sitemap(sitecomb, site)

    sitecomb.crawl(site, *flags, "--workers", 2)
    assert take_sitemap(sitecomb, site) == alone

    finish(start_on_both(pair, sitecomb, site, *flags))
    assert all(site.hits[path] == 1 for path in expected)
    assert take_sitemap(sitecomb, site) == alone
    wait_until(lambda: not fetching(pair, site))

    # Held requests pile up as far as the crawl lets them, so the server sees its true limit.
    with holding(site, lambda _: len(site.requests) > 40) as held:
        crawl = start_on_both(pair, sitecomb, site, *flags)
        wait_until(lambda: held and len(fetching(pair, site)) == 2)
        pair.stop(pair.nodes[-1])
        hear(crawl, "Lost the worker")
    finish(crawl)
    assert take_sitemap(sitecomb, site) == alone


def test_workers_render_and_then_close_their_browsers(shared_cluster, sitecomb, serve):
    try:
        ChromiumRendering(Render(render=True)).check()
    except UsageError as error:
        pytest.skip(str(error))

    cluster = shared_cluster.staff(1)

    def linking_by_script(path):
        link = f"Object.assign(document.createElement('a'), {{href: '{path}'}})"
        return page(title=f"To {path}", text=f"<script>document.body.append({link})</script>")

    site = serve({"/": linking_by_script("/a"), "/a": linking_by_script("/b"), "/b": page()})
    finish(start_on(cluster, sitecomb, site, "--render"))
    assert sitecomb.listed() == {"/", "/a", "/b"}
    wait_until(lambda: not any(psutil.Process(node.pid).children() for node in cluster.nodes))


def test_unusable_workers_then_a_late_one_then_a_lost_scheduler(new_cluster, sitecomb, serve):
    answer, expected = own_shop()
    cluster, site = new_cluster(), serve(fallback=answer)
    err = finish(start_on(cluster, sitecomb, site, "--cluster-wait", 0.2), code=1)
    assert "has no workers" in err and "--cluster-wait" in err

    unfit = []
    for name, source in (("old", 'VERSION = "0.0.1"'), ("none", None)):
        package = cluster.folder / name / "crawler"
        package.mkdir(parents=True)
        (package / "__init__.py").touch()  # hides a sitecomb that is installed
        if source:
            (package / "version.py").write_text(source)
        unfit += cluster.add_workers(code=package.parent)
    err = finish(start_on(cluster, sitecomb, site), code=1)
    assert "No worker of the cluster can be used" in err
    assert "it has sitecomb 0.0.1" in err and "sitecomb is not installed there" in err
    cluster.stop(*unfit)

    with holding(site, lambda _: len(site.hits) > 90) as held:
        crawl = start_on(cluster, sitecomb, site)
        hear(crawl, "has no workers")
        cluster.add_workers()
        wait_until(lambda: held)
        cluster.stop(cluster.scheduler)
        err = finish(crawl, code=1)
    assert "Lost the scheduler" in err and "The same command resumes the crawl." in err
    assert not sitecomb.sitemap.exists()

    site.forget()
    assert "Resuming" in sitecomb.crawl(site).err
    assert sitecomb.listed() == expected
    assert not site.hits["/c0/"]


def test_tls_carries_credentials_and_the_sites_certificate(new_cluster, sitecomb, serve, tmp_path):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "node.pem")
    tls = "DASK_DISTRIBUTED__COMM__TLS__"
    settings = {f"{tls}CA_FILE": str(tmp_path / "ca.pem"), "DASK_LOGGING__DISTRIBUTED": "debug"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        settings[f"{tls}{role}__CERT"] = str(tmp_path / "node.pem")
    cluster = new_cluster(protocol="tls", settings=settings)
    cluster.add_workers()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate.configure_cert(context)
    site = serve(star(5) | {"/p0": page(headers={"Set-Cookie": "id=biscuit"})}, tls=context)

    # The path is relative, so in the worker's folder there is no such file.
    flags = "--ca-file", "ca.pem", "--auth", "me:hunter2", "--header", "X-Token: sesame"
    err = finish(start_on(cluster, sitecomb, site, *flags))
    assert len(sitecomb.listed()) == 6
    login = b64encode(b"me:hunter2").decode()
    assert {request.headers["Authorization"] for request in site.requests} == {f"Basic {login}"}
    assert "sitecomb-" in cluster.logs()
    for secret in ("hunter2", login, "sesame", "biscuit"):
        assert secret not in cluster.logs() + err

    refusal = sitecomb.crawl(site, "--cluster", cluster.address, *flags, code=2)
    assert "distributed.comm.tls.ca-file" in refusal.err


def test_a_costly_page_costs_one_url(pair, sitecomb, serve):
    site = serve({"/": page("/swelling", "/large"), "/swelling": Reply(SWELLING)})
    site.routes |= {"/large": Reply(LARGE), "/behind": page()}
    finish(start_on(pair, sitecomb, site))
    assert sitecomb.listed() == {"/", "/large", "/behind"}
    assert sitecomb.why(f"{site.url}swelling")["rule"] == "too_large"


def test_the_library_leaves_dasks_log_and_warnings_as_they_were(pair, serve, tmp_path):
    code = """if True:
        import logging, sys, warnings, crawler, distributed
        def process():
            handlers = logging.getLogger("distributed").handlers
            return [(each, each.filters[:]) for each in handlers], warnings.filters[:]
        before = process()
        result = crawler.crawl(sys.argv[1], out="out", state="state.db", cluster=sys.argv[2])
        assert result.listed == 4
        assert before[0] and process() == before
    """
    command = [sys.executable, "-c", code, serve(star(3)).url, pair.address]
    env = os.environ | pair.env | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)
