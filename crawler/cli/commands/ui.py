"""Open an app in the browser, to crawl, review and publish sites. It listens on loopback only."""

import argparse
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from crawler import runtime
from crawler.cli.terminal import note, plain
from crawler.errors import Exit, UsageError
from crawler.ui.folder import default_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="The folder of the sites' configs. Default: one in your user data folder.",
    )
    parser.add_argument("--port", type=int, default=0, metavar="N", help="Default: any free one.")
    parser.add_argument("--no-browser", action="store_true", help="Only print the address.")


def run(arguments: argparse.Namespace) -> int:
    from crawler.ui.scratch import scratch_folder
    from crawler.ui.server import serve

    folder = (arguments.folder or default_folder()).expanduser().absolute()
    if not 0 <= arguments.port < 2**16:
        raise UsageError(f"--port: {arguments.port} is no port. Choose one up to 65535.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name the folder that holds the sites' configs.")
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder() as private:

        def announce(address: str) -> None:
            note(f"The sites are kept in {folder}. Ctrl-C stops the app, which is at:")
            print(plain(address), flush=True)
            if not arguments.no_browser:
                _open_browser(address, private / "open.html")

        with suppress(KeyboardInterrupt):
            runtime.run(serve(folder, arguments.port, announce))
    return Exit.DONE


def _open_browser(address: str, page: Path) -> None:
    """Through a private file, as other users can read a browser's command line."""
    page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
