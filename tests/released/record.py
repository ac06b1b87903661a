"""Records what a release stores and offers, for the tests here to hold every later one to.

    python -m tests.released.record CHECKOUT_OF_THE_RELEASE NAME

The folder NAME is written once, by the release itself, and never edited.
"""

import argparse
import json
import re
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released import states, surface
from tests.support.command import Sitecomb
from tests.support.site import Site


@contextmanager
def scratch():
    with (
        TemporaryDirectory() as folder,
        closing(Site()) as proxy,
        closing(Sitecomb(Path(folder))) as sitecomb,
    ):
        yield sitecomb, proxy


def documented(checkout):
    """The command does not list these. The release's own tests keep its manual true to it."""
    config = (checkout / "config.example.toml").read_text(encoding="utf-8")
    manual = "".join(page.read_text(encoding="utf-8") for page in checkout.glob("docs/**/*.md"))
    return {
        "config keys": re.findall(r"(?m)^# ([\w-]+) = ", config),
        "switches": re.findall(r"(?m)^# ([\w-]+) = (?:true|false)$", config),
        "check ids": re.findall(r"(?m)^\| \*\*.*\*\*<br>`([\w-]+)`", manual),
    }


def record(checkout, folder):
    env, offered, hashes = {"PYTHONPATH": str(checkout)}, {}, {}
    folder.mkdir()
    for name in states.FLAGS:
        with scratch() as (sitecomb, proxy):
            states.make(sitecomb, proxy, name, env)
            states.save(sitecomb, folder / name)
    for name in states.HASHED:
        with scratch() as running:
            hashes[name] = states.hashes(*running, name, env)
    for part in surface.PARTS:
        with scratch() as running:
            offered[part.__name__] = dict(part(*running, env))
    offered["documented"] = documented(checkout)
    for name, content in {"hashes.json": hashes, "surface.json": offered}.items():
        (folder / name).write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("name")
    arguments = parser.parse_args()
    record(arguments.checkout.resolve(), Path(__file__).with_name(arguments.name))
