"""Print or write a robots.txt, from a preset and your own paths."""

import argparse
import sys
from pathlib import Path

from crawler.cli.flags import add_json
from crawler.cli.terminal import plain, print_json
from crawler.errors import Exit, UsageError
from crawler.tools.robots.make import Preset, make_robots
from sitemap_writer.atomic import replace_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options]"
    parser.add_argument(
        "--preset",
        choices=[preset.value for preset in Preset],
        default=Preset.ALLOW_ALL.value,
        metavar="NAME",
        help="allow-all (the default), block-ai-training (keeps AI search), block-ai, or staging"
        " (shuts everyone out).",
    )
    for flag, metavar, purpose in (
        ("--disallow", "PATH", "Keep crawlers from this path, which may hold * and $."),
        ("--allow", "PATH", "Let them into this part of a disallowed path."),
        ("--sitemap", "URL", "Name this sitemap, by its full address."),
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar=metavar, help=f"{purpose} Repeatable."
        )
    parser.add_argument(
        "--content-signal",
        metavar="TEXT",
        help="How the content may be used, such as 'search=yes, ai-train=no'.",
    )
    parser.add_argument(
        "-o", "--out", type=Path, metavar="FILE", help="Write this file instead of printing."
    )
    parser.add_argument("--force", action="store_true", help="Replace the file if it exists.")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    text = make_robots(
        Preset(arguments.preset),
        disallow=arguments.disallow,
        allow=arguments.allow,
        content_signal=arguments.content_signal,
        sitemaps=arguments.sitemap,
    )
    path, changed = arguments.out, False
    if path:
        path = path / "robots.txt" if path.is_dir() else path
        changed = _save(path, text.encode(), may_replace=arguments.force)
    if arguments.json:
        print_json({"text": text, "path": path and str(path), "changed": changed})
    elif path:
        print(plain(f"{'Wrote' if changed else 'Unchanged:'} {path}"))
    else:
        sys.stdout.buffer.write(text.encode())  # robots.txt is UTF-8, whatever the locale
    return Exit.DONE


def _save(path: Path, content: bytes, *, may_replace: bool) -> bool:
    if path.exists() and not path.is_file():
        raise UsageError(f"--out: {path} is not a plain file. To print, leave --out off.")
    try:
        if path.exists() and not may_replace and path.read_bytes() != content:
            raise UsageError(f"{path} exists, and was left as it is. To replace it, add --force.")
        return replace_file(path, content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Check its folder.") from None
