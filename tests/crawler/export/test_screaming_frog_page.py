import re
import shlex

from crawler.audit.catalogue import CHECKS
from crawler.cli.flags import Parser
from crawler.cli.main import command_module
from tests.support.shared import ROOT


def test_every_command_on_the_page_parses_and_names_real_checks():
    text = (ROOT / "docs" / "screaming-frog.md").read_text("utf-8")
    lines = re.findall(r"`sitecomb ([^`]+)`", text)
    assert lines
    for name, *arguments in map(shlex.split, lines):
        parser = Parser(prog=name)
        command_module(name).configure(parser)
        parser.parse(arguments)
    assert set(",".join(re.findall(r"--check ([\w,-]+)", text)).split(",")) <= CHECKS.keys()
    assert set(re.findall(r"`([a-z0-9]+-[a-z-]+)`", text)) <= CHECKS.keys()
