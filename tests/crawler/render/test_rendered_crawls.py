"""Whole crawls in real Chromium."""

import asyncio
import json
import os
import socket
from base64 import b64encode
from contextlib import suppress

import psutil
import pytest

from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.errors import UsageError
from crawler.model import Job, Rule
from crawler.page.extract import ExtractOptions
from crawler.render import browser
from crawler.render.setup import ChromiumRendering
from crawler.settings.crawl import Network
from crawler.settings.render import Render
from crawler.urls.site import Site
from tests.support.command import wait_until
from tests.support.pages import LARGE, SWELLING
from tests.support.site import Reply, page, redirect, typed


@pytest.fixture(scope="module", autouse=True)
def needs_browser():
    try:
        ChromiumRendering(Render(render=True)).check()
    except UsageError as error:
        pytest.skip(str(error))


SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'
APP = """
const add = (html) => document.head.insertAdjacentHTML("beforeend", html);
fetch("/api" + location.pathname + ".json").then(async (response) => {
  if (response.status == 404) return root.innerHTML = "<h1>Nothing of the kind</h1>";
  const view = await response.json();
  document.title = view.title;
  root.innerHTML = `<h1>${view.title}</h1><p>${view.text}</p>`
    + view.links.map((link) => `<a href="${link}">more</a>`).join("");
  eval(view.script);
});
"""


def view(title, *links, script="", text="Words of its own. " * 8):
    data = {"title": title, "text": f"{title}. {text}", "links": links, "script": script}
    return typed(json.dumps(data), "application/json")


def scripted(script, body=""):
    return f"<!doctype html><title>Page</title><body>{body}<script>{script}</script>"


def link_script(target):
    return f"document.body.insertAdjacentHTML('beforeend', `<a href='{target}'>link</a>`)"


@pytest.fixture(scope="module")
def chromium():
    """One browser, and the loop that it lives on, for all tests that run in this process."""
    with asyncio.Runner() as runner:
        shared = browser.Browser(Render(render_tabs=2), Network().user_agent)
        yield runner, shared
        runner.run(shared.close())


def with_worker(chromium, site, work, network=None, robots_txt=b"", **render):
    runner, shared = chromium

    async def main():
        rendering = ChromiumRendering(Render(render=True, **{"render_timeout": 100} | render))
        worker = Worker(
            WorkerConfig(site, network or Network(), ExtractOptions(), robots_txt, rendering)
        )
        own, worker.renderer.browser = worker.renderer.browser, shared
        try:
            return await work(worker)
        finally:
            worker.renderer.browser = own
            await worker.close()

    return runner.run(main())


def visit_all(chromium, server, paths, *arguments, **render):
    async def work(worker):
        visits = (worker.visit(Job(0, server.origin + path)) for path in paths)
        return dict(zip(paths, await asyncio.gather(*visits), strict=True))

    return with_worker(chromium, Site(server.url), work, *arguments, **render)


def paths(record):
    assert record.failure is None, record.failure
    return {f"/{link.split('/', 3)[3]}" for link in record.links}


def test_a_client_routed_app_gives_its_exact_sitemap(serve, sitecomb):
    views = {
        "/": view("Home", "/flaky", "/copy", "/hidden", "/old", "/alias", "/raw", "/typo"),
        "/flaky": [Reply(status=500), view("Flaky", "/behind")],
        "/behind": view("Behind"),
        "/copy": view("Copy", script="add('<link rel=canonical href=/behind>')"),
        "/hidden": view("Hidden", script="add('<meta name=robots content=noindex>')"),
        "/old": view("Old", script="location.replace('/new')"),
        "/new": view("New", script="history.replaceState(0, '', '?utm_source=a#top')"),
        "/alias": view("Alias", script="history.replaceState(0, '', '/real')"),
        "/real": view("Real", script="fetch('/secret/data').catch(() => {})"),
        "/raw": view("Raw", script="document.querySelector('meta').remove()"),
    }
    routes = {f"/api{path}.json": reply for path, reply in views.items()} | {
        "/app.js": typed(APP, "text/javascript"),
        "/robots.txt": typed("User-agent: *\nDisallow: /secret/", "text/plain"),
        "/sitemap.xml": Reply(status=404),
        "/raw": f'<meta name="robots" content="noindex">{SHELL}',
    }
    site = serve(routes, lambda r: Reply(status=404) if r.target.startswith("/api/") else SHELL)
    flags = "--render", "--auth", "user:word", "--concurrency", 3
    flags += "--render-tabs", 2, "--render-timeout", 100, "--workers", 1, "--audit"

    assert "history mode" not in sitecomb.crawl(site, *flags).err

    assert sitecomb.listed() == {"/", "/flaky", "/behind", "/new", "/real"}
    assert sitecomb.why(f"{site.origin}/typo")["verdict"] == "soft_404"
    assert all(request.headers["Authorization"] for request in site.requests)
    assert site.most_at_once <= 3
    # Once for the first requests, then at worst once by each tab of each of the two processes.
    assert site.hits["/app.js"] <= 1 + 2 * 2
    assert not site.hits["/secret/data"]

    findings = sitecomb("export", "findings", "--state", "state.db").out.splitlines()
    changed = [row for row in findings if "rendering-differs" in row]
    assert any(f"{site.origin}/flaky" in row and "title: App → Flaky" in row for row in changed)


def test_an_app_that_routes_by_fragment_is_told_why_it_has_one_url(serve, sitecomb):
    site = serve({"/": scripted(link_script("#/about"))})
    assert "history mode" in sitecomb.crawl(site, "--render").err
    assert sitecomb.listed() == {"/"}


def test_a_folder_is_rendered_only_where_it_needs_it(serve, sitecomb, tmp_path):
    private = serve(fallback=typed(link_script("/leak.html"), "text/javascript"))
    folder = tmp_path / "site"
    folder.mkdir()
    prose = "A page that is whole without its scripts. " * 5
    for name, text in {
        "index.html": f'<script src="{private.url}x.js"></script><div id="app"></div>'
        '<script type="module" src="/main.js"></script>',
        "main.js": f"app.textContent = '{prose}'; {link_script('/whole.html')}",
        "whole.html": scripted(link_script("/leak.html"), prose),
        "leak.html": page().body,
    }.items():
        (folder / name).write_text(text)

    sitecomb.crawl(folder, "--public-url", "https://shop.test", "--render-auto")

    assert sitecomb.listed() == {"/", "/whole.html"}
    assert not private.requests


def test_what_pages_may_load_and_with_which_credentials(serve, chromium):
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    cdn = serve(
        {
            "/lib": redirect("/v2/lib.js", **cors),
            "/v2/lib.js": typed("import './part.js'", "text/javascript", **cors),
            "/v2/part.js": typed(link_script("/from-cdn"), "text/javascript", **cors),
        }
    )
    with socket.create_server(("127.0.0.1", 0)) as direct:
        direct.setblocking(False)
        address = f"127.0.0.1:{direct.getsockname()[1]}"
        post = (
            "fetch('/graphql', {method: 'POST', body: 'é', headers: {'X-Seen': document.cookie}})"
        )
        site = serve(
            {
                "/cdn": Reply(
                    f'<body><script type="module" src="{cdn.url}lib"></script>',
                    headers={"Set-Cookie": "session=1"},
                ),
                "/post": Reply(
                    scripted(f"{post}.then(r => r.text()).then(t => {link_script('${t}')})"),
                    headers={"Set-Cookie": ["token=2", "login=3; HttpOnly"]},
                ),
                "/graphql": Reply("/posted"),
                "/greedy": scripted(
                    f"new WebSocket('ws://{address}/'); new EventSource('/no/events');"
                    "navigator.sendBeacon('/no/beacon'); navigator.serviceWorker.register('/no/w');"
                    "fetch('/no/item', {method: 'DELETE'}); fetch('/no/robots'); fetch('/no/path');"
                    f"fetch('http://localhost:{cdn.server_port}/blocked'); open('/no/popup')",
                    "<img src=/no/image><video src=/no/video autoplay></video>"
                    "<iframe src=/no/frame></iframe><link rel=prefetch href=/no/next>"
                    f"<link rel=preconnect href=http://{address}/>"
                    "<style>@font-face{font-family:f;src:url(/no/font)}*{font-family:f}</style>"
                    + "Some words. "
                    * 20,
                ),
            }
        )
        records = visit_all(
            chromium,
            site,
            ["/cdn", "/post", "/greedy"],
            Network(auth="user:word", header=("X-Token: secret",)),
            b"User-agent: *\nDisallow: /no/robots",
            render_block=("localhost", "/no/path"),
        )
        with pytest.raises(BlockingIOError):
            direct.accept()

    assert paths(records["/cdn"]) == {"/from-cdn"}
    assert paths(records["/post"]) == {"/posted"}
    assert paths(records["/greedy"]) == {"/no/frame"}
    assert set(site.hits) == {"/cdn", "/post", "/graphql", "/greedy"}
    assert set(cdn.hits) == set(cdn.routes)
    for request in cdn.requests:
        assert not any(request.headers[name] for name in ("Authorization", "X-Token", "Cookie"))
    (posted,) = (request for request in site.requests if request.target == "/graphql")
    assert (posted.body.decode(), posted.headers["X-Token"]) == ("é", "secret")
    assert "login=3" in posted.headers["Cookie"]
    assert "token=2" in posted.headers["X-Seen"]
    assert "login" not in posted.headers["X-Seen"]


def test_awkward_pages_cost_no_more_than_themselves(serve, chromium):
    found = link_script("/found")
    fine = {
        "/dialogs": scripted(f"alert(1); confirm(2); onbeforeunload = () => 'stay'; {found}"),
        "/download": scripted(
            f"d.href = '/f'; d.click(); d.remove(); {found}", "<a id=d download></a>"
        ),
        "/late": scripted(f"setTimeout(() => {found}, 400)", "Loading"),
        "/sliced": scripted(
            "const {port1, port2} = new MessageChannel(), end = Date.now() + 400;"
            f"port1.onmessage = () => Date.now() < end ? port2.postMessage(0) : {found};"
            "port2.postMessage(0)",
            "Loading",
        ),
        "/lazy": scripted("import('/route.js')", "Loading"),
        "/phrase": scripted(
            f"fetch('/none').then((answer) => answer.statusText == 'Not Found' && {found})", "Wait"
        ),
        "/docsify": scripted(f"$docsify = {{}}; {link_script('/found?id=heading')}"),
        "/reload": scripted(
            f"if (sessionStorage.a) {found}; else {{ sessionStorage.a = 1; location.reload() }}"
        ),
        "/removed": scripted("a.remove()", "<a id=a href=/found>link</a> Some words"),
        "/reworded": scripted(
            f"m.content = 'New'; h.textContent = 'After'; {found}",
            "<meta id=m name=Description><h1 id=h>Before</h1>",
        ),
        "/shadow": scripted(
            "h.attachShadow({mode: 'open'}).innerHTML = '<a href=/found>link</a>'", "<p id=h></p>"
        ),
        **{
            f"/stores{n}": scripted(
                f"if (!localStorage.a && !sessionStorage.a && !document.cookie) {found};"
                "localStorage.a = sessionStorage.a = document.cookie = 'a=1'"
            )
            for n in range(3)
        },
    }
    failing = {
        "/no-script": ('Wait<script src="/gone.js"></script>', "gone.js, which answered HTTP 404"),
        "/no-data": (scripted("fetch('/busy')", "Wait"), "busy, which answered HTTP 429"),
    }
    routes = fine | {path: html for path, (html, _) in failing.items()}
    site = serve(routes | {"/busy": Reply(status=429, headers={"Retry-After": "7"})})
    site.routes["/route.js"] = typed(found, "text/javascript")
    site.routes["/query"] = scripted(link_script("/found?id=7"))
    site.routes["/endless"] = scripted("for (;;);")

    small = Network(max_page_bytes=100_000)  # a large page is given longer to hand itself over
    (stuck,) = visit_all(chromium, site, ["/endless"], small, render_timeout=0.5).values()
    records = visit_all(chromium, site, [*failing, *fine, "/query"])

    assert stuck.failure.rule is Rule.RENDER
    assert {path: paths(records[path]) for path in fine} == {path: {"/found"} for path in fine}
    assert paths(records["/query"]) == {"/found?id=7"}
    for path, (_, words) in failing.items():
        assert words in records[path].failure.detail
    assert (records["/no-data"].status, records["/no-data"].retry_after) == (429, 7)
    assert records["/late"].facts.rendering.differences == (
        ("links", "0", "1 (1 added, 0 removed)"),
    )
    assert records["/reworded"].facts.rendering.differences[:2] == (
        ("description", "", "New"),
        ("h1", "Before", "After"),
    )
    assert records["/removed"].facts.rendering.differences == (
        ("links", "1", "0 (0 added, 1 removed)"),
    )


def test_a_copy_is_paced_awaited_and_outlives_its_browser(serve, chromium, monkeypatch):
    script = (
        "Promise.all([1, 2, 3].map(n => fetch('{origin}/data?' + n, {headers: {'X-A': 'b'}})))"
        f".then(() => {{ const t = setInterval(() => {{ clearInterval(t); {link_script('/found')}"
        " }, 300) })"
    )
    validators = {"ETag": '"same"', "Last-Modified": "Mon, 03 Mar 2025 10:00:00 GMT"}
    shell = Reply(scripted(script, "Loading"), headers=validators)
    site = serve({"/": shell}, Reply("{}", delay=0.02))
    job = Job(0, "https://shop.test/")

    async def work(worker):
        worker.fetcher.pacer.interval = 0.1
        first = await worker.visit(job)
        for process in browsers_under(os.getpid()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        second = await worker.visit(job)
        monkeypatch.setattr(browser, "_IDLE_SECONDS", 0)
        await asyncio.to_thread(wait_until, lambda: not browsers_under(os.getpid()))
        return first, second

    site_of_copy = Site(job.url, copy=site.url)
    records = with_worker(chromium, site_of_copy, work, render_wait_for="a")

    assert [record.links for record in records] == [("https://shop.test/found",)] * 2
    # With no validator to send, the next crawl cannot be told that the shell is unchanged.
    facts = records[0].facts
    assert (facts.etag, facts.last_modified, facts.header_date) == ("", "", None)
    assert site.most_at_once == 1
    # A busy machine can only widen this: the page has arrived before its data is asked for.
    asked = [request.at for request in site.requests]
    assert asked[3] - asked[0] >= 0.2


def browsers_under(pid):
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if any(name in process.name().lower() for name in ("chrom", "edge")):
                found.append(process)
    return found


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_no_browser_outlives_a_killed_crawl(serve, sitecomb):
    spin = "const x = new XMLHttpRequest(); x.open('GET', '/begun', false); x.send(); for (;;);"
    site = serve({"/": scripted(spin)})
    crawl = sitecomb.start(*sitecomb.crawl_line(site, "--render"))
    wait_until(lambda: site.hits["/begun"])
    family = psutil.Process(crawl.pid).children(recursive=True)
    assert browsers_under(crawl.pid)

    crawl.kill()

    wait_until(lambda: not any(map(is_alive, family)))


def test_a_program_that_is_no_browser_is_named(serve, sitecomb, tmp_path):
    program = tmp_path / "other"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    result = sitecomb.crawl(serve(), "--render", "--render-browser", program, code=2)
    assert "did not start as a browser" in result.err


def test_costly_pages_are_guarded_before_and_after_their_scripts(chromium, serve):
    # To a parser that runs no scripts, what the browser holds as text in <noscript> is markup.
    hide = "const box = document.createElement('noscript'); document.body.append(box);"
    swell = f"{hide} box.textContent = atob('{b64encode(SWELLING.encode()).decode()}')"
    routes = {
        "/raw": SWELLING,
        "/made": scripted(swell),
        "/large": scripted(link_script("/new"), LARGE[:150_000]),
    }
    site = serve({path: Reply(html) for path, html in routes.items()})
    records = visit_all(chromium, site, list(routes))
    assert records["/raw"].failure.rule is records["/made"].failure.rule is Rule.TOO_LARGE
    assert paths(records["/large"]) == {"/behind", "/new"}


def test_links_further_down_are_found_and_an_endless_feed_ends(chromium, serve):
    gap, end = "<p style='height:9000px'>Words</p>", "<p id=end>End</p>"
    watch = "new IntersectionObserver(([e]) => {{ if (e.isIntersecting) {{ {} }} }}).observe(end)"
    more = f"""fetch('/more?' + ++n).then(() => {{
        end.insertAdjacentHTML('beforebegin', `<a href='/item${{n}}'>item</a>{gap}`);
        history.replaceState(0, '', '/feed/' + n) }})"""
    at_end = "innerHeight + scrollY >= document.documentElement.scrollHeight - 5"
    routes = {
        "/watched": scripted(watch.format(link_script("/a")), gap + end + gap),
        "/listens": scripted(f"onscroll = () => {at_end} && {link_script('/b')}", gap),
        "/boxed": scripted(
            watch.format(link_script("/c")),
            f"<div style='height:300px;overflow:auto'>{gap}{end}</div>",
        ),
        "/feed": scripted(f"let n = 0; {watch.format(more)}", gap + end),
    }
    site = serve(routes, typed("{}", "application/json"))
    records = visit_all(chromium, site, routes)
    assert [paths(records[path]) for path in routes][:3] == [{"/a"}, {"/b"}, {"/c"}]
    assert {"/item1", "/item2", "/item3"} <= paths(records["/feed"])
    assert records["/feed"].facts.redirect is None


def test_a_parameter_added_in_place_is_no_redirect(chromium, serve):
    scripts = {
        "/added?a=1": "history.replaceState(0, '', '?variant=2&a=1')",
        "/changed?a=1": "history.replaceState(0, '', '?a=2')",
        "/left": "location.replace('?variant=2')",
    }
    site = serve({path: scripted(script, "Words") for path, script in scripts.items()})
    records = visit_all(chromium, site, scripts)
    assert [bool(record.facts.redirect) for record in records.values()] == [False, True, True]
