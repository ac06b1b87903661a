"""Rendered pages a second, on a client-routed app whose pages each fetch their content."""

import argparse
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.harness.measure import measure
from benchmarks.harness.options import RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.tools import sitecomb

SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'
APP = """fetch("/api" + location.pathname).then((answer) => answer.json()).then((view) => {
  document.title = view.title;
  root.innerHTML = `<h1>${view.title}</h1><p>${view.text}</p>`
    + view.links.map((link) => `<a href="${link}">${link}</a>`).join("");
});"""
LINKS_PER_PAGE = 10


def app_server(paths: list[str]) -> ThreadingHTTPServer:
    files = {"/app.js": ("text/javascript", APP)}
    for number, path in enumerate(paths):
        links = paths[number * LINKS_PER_PAGE + 1 :][:LINKS_PER_PAGE]
        view = {"title": f"Item {number}", "text": f"About item {number}. " * 50, "links": links}
        files[path] = "text/html", SHELL
        files[f"/api{path}"] = "application/json", json.dumps(view)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            media_type, text = files.get(self.path, ("text/plain", ""))
            self.send_response_only(200 if text else 404)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text.encode())

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.render", description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    paths = ["/", *(f"/item-{number}" for number in range(1, parser.parse_args().pages))]
    with app_server(paths) as server, scratch_folder() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        try:
            usage = measure(sitecomb.crawl_command(origin, "--render"), folder)
        except RunError as error:
            raise SystemExit(str(error)) from None
        finally:
            server.shutdown()
        if set(sitecomb.listed(folder)) != {origin + path for path in paths}:
            raise SystemExit("The sitemap does not list exactly the app's pages.")
    print(
        f"{len(paths)} pages in {usage.wall:.1f} s: {len(paths) / usage.wall:.1f} a second,"
        f" {usage.cpu / len(paths):.2f} s of CPU each"
    )


if __name__ == "__main__":
    main()
