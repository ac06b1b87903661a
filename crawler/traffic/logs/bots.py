"""Which search engine a user agent claims to be."""

import re
from functools import lru_cache
from urllib.parse import unquote_plus

from sitemap_writer.engines import ENGINES

# Google's other bots for search are named like Googlebot-Image. Those for ads do not count.
_OTHER_NAMES = {"yandex": ("YandexImages", "YandexVideo", "YandexMobileBot")}
_ENGINE_OF = {
    name.lower(): engine.name
    for engine in ENGINES.values()
    for name in (engine.robots_token, *_OTHER_NAMES.get(engine.name, ()))
}
_NAMES = "|".join(_ENGINE_OF)
_MENTIONS = re.compile(_NAMES).search
# Other bots say that they are like one, or link to its page.
_CLAIMS = re.compile(rf"(?<![\w/-])(?<!like )({_NAMES})\b").search


@lru_cache(maxsize=4096)
def engine_of(agent: str) -> str | None:
    """W3C logs write a space as + or %20."""
    agent = agent.lower()
    claim = _MENTIONS(agent) and _CLAIMS(unquote_plus(agent))
    return _ENGINE_OF[claim[1]] if claim else None
