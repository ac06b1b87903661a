"""The command against a real scheduler and real worker processes."""

import shutil
import ssl
import subprocess
import sys
from base64 import b64encode

import psutil
import pytest
import trustme

from crawler.errors import UsageError
from crawler.fetch.render.setup import check_rendering
from crawler.settings.render import Render
from tests.support.cluster import Cluster, sockets
from tests.support.command import wait_until
from tests.support.shared import SHARED, needs_shared
from tests.support.site import NOT_FOUND, Reply, page, redirect, star

pytest.importorskip("distributed")

DATED = {"Last-Modified": "Mon, 03 Mar 2025 10:00:00 GMT"}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """A cluster with two workers, for tests that leave it so."""
    cluster = Cluster(tmp_path_factory.mktemp("pair"))
    cluster.add_workers(2)
    yield cluster
    cluster.close()


@pytest.fixture
def new_cluster(tmp_path):
    clusters = []

    def start(**options):
        clusters.append(Cluster(tmp_path / "cluster", **options))
        return clusters[-1]

    yield start
    for cluster in clusters:
        cluster.close()


def own_shop(delay):
    routes = {"/": page(*(f"/c{n}/" for n in range(8)), "/old", "/gone", "/hidden", headers=DATED)}
    routes |= {"/old": redirect("/c0/"), "/hidden": page(headers={"X-Robots-Tag": "noindex"})}
    for category in range(8):
        products = [f"/c{category}/p{n}" for n in range(25)]
        routes[f"/c{category}/"] = page(*products, title=f"Shelf {category}", headers=DATED)
        routes |= {path: page("/", title=path, headers=DATED, delay=delay) for path in products}
    return routes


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
    assert site.most_at_once <= 6
    site.forget()
    return data


def assert_every_runner_agrees(cluster, sitecomb, site):
    """Returns the listed paths."""
    sitecomb.crawl(site, "--concurrency", 6, "--workers", 0)
    listed, alone = sitecomb.listed(), take_sitemap(sitecomb, site)
    sitecomb.crawl(site, "--concurrency", 6, "--workers", 2)
    assert take_sitemap(sitecomb, site) == alone

    finish(start_on(cluster, sitecomb, site, "--concurrency", 6))
    assert all(site.hits[path] == 1 for path in listed)
    assert take_sitemap(sitecomb, site) == alone
    assert not fetching(cluster, site)

    crawl = start_on(cluster, sitecomb, site, "--concurrency", 6)
    wait_until(lambda: len(site.requests) > 40 and len(fetching(cluster, site)) == 2)
    cluster.stop(cluster.nodes[-1])
    err = finish(crawl)
    cluster.add_workers()
    assert "Lost the worker" in err
    assert take_sitemap(sitecomb, site) == alone
    return listed


def test_every_runner_writes_the_same_sitemap(pair, sitecomb, serve):
    assert len(assert_every_runner_agrees(pair, sitecomb, serve(own_shop(0.015)))) == 209


@needs_shared
def test_every_runner_writes_the_same_sitemap_of_the_shop(pair, sitecomb, serve, tmp_path):
    shop = tmp_path / "shop"
    subprocess.run([sys.executable, SHARED / "testbed" / "make_shop.py", shop, "200"], check=True)

    def as_nginx_does(request):
        path = request.target.partition("?")[0]
        if path.startswith("/old/"):
            return redirect(f"/c/{path[5:]}/")
        file = shop / "site" / (path[1:] + ("index.html" if path.endswith("/") else ""))
        if not file.is_file():
            return NOT_FOUND
        headers = DATED | ({"X-Robots-Tag": "noindex"} if path.endswith("99.html") else {})
        if file.suffix != ".html":
            headers["Content-Type"] = "application/octet-stream"
        return Reply(file.read_bytes(), headers=headers, delay=0.015)

    listed = assert_every_runner_agrees(pair, sitecomb, serve(fallback=as_nginx_does))
    assert listed == set((shop / "expected.txt").read_text().split())


def test_workers_share_the_rate_and_cookies_and_pass_a_slow_page(pair, sitecomb, serve):
    members = [f"/member{n}" for n in range(40)]
    routes = {"/": page("/slow", "/door"), "/door": page(*members, headers={"Set-Cookie": "in=1"})}

    def member(request):
        return page(title=request.target) if request.headers["Cookie"] == "in=1" else NOT_FOUND

    def slow(_request):
        wait_until(lambda: sum(site.hits[path] for path in members) == 40, 20)
        return page(title="At last")

    site = serve(routes | dict.fromkeys(members, member) | {"/slow": slow})
    crawl = start_on(pair, sitecomb, site, "--rate", 25, "--retries", 0)
    wait_until(lambda: len(fetching(pair, site)) == 2, 15)
    finish(crawl)
    assert sitecomb.listed() == {"/", "/slow", "/door", *members}
    times = [request.at for request in site.requests]
    # A little slack for the time between a request's start and its arrival.
    assert min(later - first for first, later in zip(times, times[25:], strict=False)) > 0.9


def test_workers_render_and_then_close_their_browsers(pair, sitecomb, serve):
    try:
        check_rendering(Render(render=True))
    except UsageError as error:
        pytest.skip(str(error))

    def linking_by_script(path):
        link = f"Object.assign(document.createElement('a'), {{href: '{path}'}})"
        return page(title=f"To {path}", text=f"<script>document.body.append({link})</script>")

    site = serve({"/": linking_by_script("/a"), "/a": linking_by_script("/b"), "/b": page()})
    finish(start_on(pair, sitecomb, site, "--render"))
    assert sitecomb.listed() == {"/", "/a", "/b"}
    wait_until(lambda: not any(psutil.Process(node.pid).children() for node in pair.nodes), 15)


def test_unfit_workers_then_a_late_one_then_a_lost_scheduler(new_cluster, sitecomb, serve):
    cluster, site = new_cluster(), serve(own_shop(0.02))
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

    crawl = start_on(cluster, sitecomb, site, "--rate", 50)
    wait_until(lambda: "has no workers" in crawl.stderr.readline())
    cluster.add_workers()
    wait_until(lambda: len(site.hits) > 110)
    cluster.stop(cluster.scheduler)
    assert "Lost the scheduler" in finish(crawl, code=1)
    assert not sitecomb.sitemap.exists()

    site.forget()
    assert "Resuming" in sitecomb.crawl(site).err
    assert len(sitecomb.listed()) == 209 > len(site.hits)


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
