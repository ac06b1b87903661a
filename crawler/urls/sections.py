"""A site's sections, as its paths show them: /shop/, /shop/shoes/, or /article.php?."""

from collections import Counter
from urllib.parse import unquote

from crawler.urls.identity import split_origin

_DEEPEST = 4
_MOST_COUNTED = 2_000
_NAMED = 3


def sections_of(url: str) -> list[str]:
    """From the whole site, which is /, inwards."""
    path, mark, _ = split_origin(url)[1].partition("?")
    sections = ["/"]
    for folder in path.split("/")[1:-1][:_DEEPEST]:
        sections.append(f"{sections[-1]}{folder}/")
    return [*sections, path + mark] if mark else sections


def parent_of(section: str) -> str:
    return section[:-1].rpartition("/")[0] + "/"


def readable(section: str) -> str:
    """In its own alphabet, unless its bytes are not UTF-8."""
    text = unquote(section)
    return text if text.isprintable() and "\ufffd" not in text else section


class Spread:
    """Where some pages lie, in bounded memory. As text: "4,100 pages under /shop/"."""

    def __init__(self) -> None:
        self.count = 0
        self._shared: list[str] = []
        self._counts: Counter[str] = Counter()  # for the sections just inside the shared one

    def add(self, url: str) -> None:
        sections = sections_of(url)
        if not self.count:
            self._shared = sections
        while sections[: len(self._shared)] != self._shared:
            self._counts = Counter({self._shared[-1]: self.count})
            self._shared = self._shared[:-1]
        self.count += 1
        if len(sections) > len(self._shared):
            if len(self._counts) >= _MOST_COUNTED:  # where each page is a folder
                self._counts = Counter(dict(self._counts.most_common(_MOST_COUNTED // 2)))
            self._counts[sections[len(self._shared)]] += 1

    def __str__(self) -> str:
        if self.count == 1:
            return "1 page"
        pages = f"{self.count:,} pages"
        if len(self._shared) > 1:
            return f"{pages} under {readable(self._shared[-1])}"
        largest = ", ".join(
            f"{count:,} under {readable(section)}"
            for section, count in self._counts.most_common(_NAMED)
            if count > max(1, self.count // 20)
        )
        return f"{pages} ({largest})" if largest else pages
