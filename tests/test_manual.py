"""The README and docs/ name only pages, headings, flags and commands that exist."""

import re
import shlex
from urllib.parse import unquote

from crawler.cli.commands import redirects, robots
from crawler.cli.flags import Parser
from crawler.cli.main import COMMANDS, command_module
from tests.support.shared import ROOT

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
ACTIONS = {"robots": robots.ACTIONS, "redirects": redirects.ACTIONS}
DASK_FLAGS = {"--host", "--dashboard-address", "--nworkers", "--nthreads"}
BENCHMARK_FLAGS = {"--pages", "--scale", "--runs", "--only"}


def text(page):
    return page.read_text("utf-8")


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", FENCE.sub("", text(page)))
    for target in targets:
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", FENCE.sub("", text(page)), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def parser_of(*command):
    parser = Parser(prog=" ".join(command))
    command_module(".".join(command)).configure(parser)
    return parser


def test_every_link_leads_to_a_file_and_heading_in_the_repository():
    broken = [
        (page.name, str(target), anchor)
        for page in [*ROOT.glob("*.md"), *DOCS]
        for target, anchor in links(page)
        if not (target.exists() and target.is_relative_to(ROOT.resolve()))
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert {page.resolve() for page in DOCS} - {target for target, _ in links(README)} == set()


def test_every_flag_exists():
    parsers = [*map(parser_of, COMMANDS)]
    parsers += [parser_of(name, action) for name in ACTIONS for action in ACTIONS[name]]
    known = {flag for parser in parsers for flag in parser._option_string_actions}
    known |= {"--version"} | DASK_FLAGS | BENCHMARK_FLAGS
    unknown = {
        (page.name, flag)
        for page in [README, *DOCS]
        for flag in re.findall(r"(?<![\w-])--[a-z][a-z0-9-]*", text(page))
        if flag not in known
    }
    assert unknown == set()


def test_every_example_command_parses():
    examples = [
        shlex.split(line, comments=True)
        for page in [README, *DOCS]
        for language, block in FENCE.findall(text(page))
        for line in re.findall(
            r"^\$ sitecomb (.+)" if language == "console" else r"^sitecomb (.+)",
            block.replace("\\\n", ""),
            re.M,
        )
    ]
    assert examples
    for words in examples:
        depth = 2 if words[0] in ACTIONS else 1
        parser_of(*words[:depth]).parse(words[depth:])
