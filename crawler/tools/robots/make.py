"""Write a robots.txt from a preset and the user's own paths."""

from collections.abc import Sequence
from enum import StrEnum

from crawler.errors import RobotsError
from crawler.model import Severity
from crawler.robots.agents.directory import Purpose, directory
from crawler.robots.paths import is_absolute_url
from crawler.tools.robots.lint.problems import Problem
from crawler.tools.robots.lint.report import check_robots
from crawler.tools.robots.signals import MEANINGS, read_signals


class Preset(StrEnum):
    ALLOW_ALL = "allow-all"
    BLOCK_AI_TRAINING = "block-ai-training"
    BLOCK_AI = "block-ai"
    STAGING = "staging"


# A crawler of mixed purpose cannot be let in for search and kept out of training.
_TRAINING = (Purpose.AI_TRAINING, Purpose.AI_MIXED)
_ANSWERING = (Purpose.AI_SEARCH, Purpose.AI_USER)
_CLOSED = "Disallow: /"


def make_robots(
    preset: Preset = Preset.ALLOW_ALL,
    *,
    disallow: Sequence[str] = (),
    allow: Sequence[str] = (),
    content_signal: str | None = None,
    sitemaps: Sequence[str] = (),
) -> str:
    """Return the text of a file, to be saved as UTF-8.

    Raises RobotsError rather than return a file in which the lint finds an error, other than
    the ban that `staging` asks for.
    """
    signal = [] if content_signal is None else [_signal_line(content_signal)]
    # Allow comes first for the old crawlers that obey the first match.
    rules = [f"Allow: {_path(path)}" for path in allow]
    rules += [f"Disallow: {_path(path)}" for path in disallow]
    if preset == Preset.STAGING:
        rules.append(_CLOSED)
    common = [*signal, *(dict.fromkeys(rules) or ["Disallow:"])]
    # The common Allow rules would be holes in a ban, so a closed group does not repeat them.
    closed = [*signal, _CLOSED]
    sections = [["User-agent: *", *common]]
    if preset == Preset.STAGING:
        sections[0].insert(0, "# A staging copy: never deploy this file to the public site.")
    elif preset == Preset.BLOCK_AI_TRAINING:
        sections.append([*_names("AI search and user requests", _ANSWERING), *common])
        sections.append([*_names("AI training", _TRAINING), *closed])
    elif preset == Preset.BLOCK_AI:
        sections.append([*_names("AI crawlers", _TRAINING + _ANSWERING), *closed])
    if sitemaps:
        sections.append(list(dict.fromkeys(map(_sitemap_line, sitemaps))))
    text = "\n\n".join("\n".join(section) for section in sections) + "\n"
    _refuse_errors(text, preset)
    return text


def _names(title: str, purposes: tuple[Purpose, ...]) -> list[str]:
    known = directory()
    names = [f"User-agent: {each.token}" for each in known.crawlers if each.purpose in purposes]
    return [f"# {title}, as of {known.as_of}", *names]


def _path(value: str) -> str:
    path = value.strip(" ")
    if not path:
        raise RobotsError("A path is empty. Give one such as /cart/.")
    if not path.isprintable() or " " in path or "#" in path:
        raise RobotsError(
            f"The path {value!r} holds a space, a # or an invisible character. Give one path at "
            "a time, and write a space as %20 and a # as %23."
        )
    return path


def _signal_line(value: str) -> str:
    if not value.isprintable() or "#" in value:
        raise RobotsError(f"The signal {value!r} holds a # or an invisible character. Remove it.")
    signals, faults = read_signals(value.strip())
    pairs: dict[str, str] = {}
    for signal in signals:
        if signal.meaning is None:
            faults.append(f'"{signal.key}" is not one of {", ".join(MEANINGS)}')
        elif pairs.setdefault(signal.key, signal.value) != signal.value:
            faults.append(f"{signal.key} has two values")
    if faults:
        raise RobotsError(
            f'In the signal {value!r}, {faults[0]}. Write it like "search=yes, ai-train=no".'
        )
    stated = ", ".join(f"{key}={choice}" for key, choice in pairs.items())
    return "Content-Signal: " + f"{signals[0].path} {stated}".lstrip()


def _sitemap_line(value: str) -> str:
    if not is_absolute_url(url := value.strip(" ")):
        raise RobotsError(
            f"The sitemap {value!r} is not a whole address. "
            "Give one such as https://example.com/sitemap.xml."
        )
    return f"Sitemap: {url}"


def _refuse_errors(text: str, preset: Preset) -> None:
    for finding in check_robots(text.encode()).findings:
        if finding.code == Problem.SITE_BLOCKED.code:
            if preset != Preset.STAGING:
                raise RobotsError(f"{finding.message} If that is meant, use the staging preset.")
        elif finding.severity is Severity.ERROR:
            raise RobotsError(f"{finding.message} {finding.effect} {finding.fix}")
