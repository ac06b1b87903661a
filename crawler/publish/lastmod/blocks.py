"""A stored text as a row of blocks, each with where it stands."""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from crawler.page.content.landmarks import Role
from crawler.page.content.text import BREAK, IMAGE, PageText
from crawler.page.images import image_identity

TITLE_PATH = -1
_IMAGE_SIZE = re.compile(r"[-_/]\d{2,4}x\d{2,4}(?=[./])|(?<=[?&])(?:[swh]|size|width|height)=\d+&?")


class Place(NamedTuple):
    """The same part of a template has the same `path` and `rank` on every page."""

    path: int = 0  # 0 if unknown
    rank: int = 0  # among the page's blocks with this path
    role: int = Role.NONE
    list_number: int = 0


class Blocks:
    """The title comes first. Whitespace is gone, and so are images' build marks and sizes."""

    def __init__(self, page: PageText) -> None:
        self.page = page
        written = page.body.split(BREAK) if page.body else []
        self._all = [
            IMAGE + _IMAGE_SIZE.sub("", image_identity(text.strip(IMAGE)))
            if text[:1] == IMAGE
            else " ".join(text.split())
            for text in written
        ]
        self.texts = [page.title, *filter(None, self._all)]

    @cached_property
    def places(self) -> list[Place] | None:
        """None unless the page was outlined, which it is only when it has changed."""
        outline = self.page.outline
        if outline is None or len(outline.paths) != len(self._all):
            return None
        places, ranks = [Place(TITLE_PATH)], Counter[int]()
        columns = zip(self._all, outline.paths, outline.roles, outline.lists, strict=True)
        for text, path, role, number in columns:
            if text:
                places.append(Place(path, ranks[path], role, number))
                ranks[path] += 1
        return places


def is_image(text: str) -> bool:
    return text[:1] == IMAGE


def size_of(text: str) -> int:
    return 0 if is_image(text) else len(text)
