"""Leaving URLs out for good: what a finished crawl suggests, and writing it to the config."""

import shlex
from collections.abc import Sequence

from msgspec import Struct

from crawler.engine.plan import compile_patterns
from crawler.errors import UsageError
from crawler.publish.summary import Question
from crawler.sites.configs import SiteConfig
from crawler.ui.config_file import EDITING, list_in, update_config


class Doubt(Struct):
    text: str
    patterns: list[str]  # excluding them settles it; there may be none


def doubt_of(question: Question) -> Doubt:
    words = shlex.split(question.flag or "")
    if words[:1] == ["--exclude"]:  # a button takes the place of the sentence that leads to it
        return Doubt(f"{question.text.rpartition('. ')[0]}.", words[1::2])
    return Doubt(f"{question.text} turn on {words[0]}." if words else question.text, [])


def check_exclusions(config: SiteConfig, patterns: Sequence[str]) -> None:
    if config.site and (pattern := compile_patterns("exclude", patterns).match(config.site)):
        raise UsageError(f"`{pattern}` would leave out the home page, and so the whole site.")


def add_exclusions(config: SiteConfig, patterns: Sequence[str]) -> None:
    with EDITING:
        earlier = list_in(config.path, "exclude")
        new = [each for each in dict.fromkeys(patterns) if each not in earlier]
        update_config(config.path, {"exclude": [*earlier, *new]})
