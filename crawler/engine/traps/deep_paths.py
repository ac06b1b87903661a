"""Ever-deeper paths: a relative link that works again on the page it leads to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.engine.traps.model import ObservedPage, Trap, excluding, remember

_REPEATS = 6
_REPEATS_WITH_NEW_WORDING = 12
_LOOPS = 600
_DEPTH_OF_ONE_WORDING = 14
_LIMIT = 30_000


@dataclass(slots=True)
class _Descent:
    """A page, and the relative link (`step`) that led down to it from `parent`."""

    parent: "_Descent | None"
    target: str
    step: str
    digest: int
    wording_hash: int


@dataclass(slots=True)
class _Loop:
    """Steps that pages keep offering, and the folders under which they do."""

    steps: set[str] = field(default_factory=set)
    folders: tuple[str, ...] = ()
    root: str | None = None
    has_many_roots: bool = False
    pages: int = 0
    proven: bool = False

    def add(self, page: ObservedPage, step: str) -> None:
        self.pages += 1
        known = len(self.steps)
        if known < 200:
            self.steps.add(step)
            self.steps.update(filter(None, (_step(page.target, link) for link in page.new_links)))
        if len(self.steps) != known:
            folders = {"/" + _folder(each) for each in self.steps}
            self.folders = tuple(sorted(folders, key=lambda each: (-len(each), each)))
        root = self.climb(page.target)[0]
        if self.root is None:
            self.root = root
        self.has_many_roots |= root != self.root
        while not root.startswith(self.root):
            self.root = _folder(self.root[:-1])

    def climb(self, target: str) -> tuple[str, int]:
        """Undo the steps that a target ends in: the folder reached, and how many there were."""
        path, count = _folder(target), 0
        while fit := next(filter(path.endswith, self.folders), None):
            path, count = path[: 1 - len(fit)], count + 1
        return path, count

    def trap(self) -> Trap:
        base = f"{self.root}*" if self.has_many_roots else (self.root or "/")[:-1]
        return excluding("deep_path", *(base + folder for folder in self.folders))


class DeepPaths:
    """Follows each page's descent by relative links, and looks for a step taken again."""

    def __init__(self) -> None:
        self._nodes: dict[str, _Descent] = {}
        self._loops: dict[str, _Loop] = {}
        self._proven: list[_Loop] = []
        self._copies: dict[str, None] = {}
        self._shafts: dict[str, Trap] = {}

    def observe(self, page: ObservedPage) -> bool:
        parent = self._nodes.get(page.found_on)
        step = _step(page.found_on, page.target) if parent else ""
        if not step and not (page.new_links and _leads_down(page)):
            return False
        node = _Descent(parent if step else None, page.target, step, page.digest, page.wording_hash)
        remember(self._nodes, page.target, node, _LIMIT)
        if node.parent is None:
            return False
        if node.parent.wording_hash == page.wording_hash or node.parent.digest == page.digest:
            remember(self._copies, page.target, None, _LIMIT)
        self._look_for_loop(page, node)
        self._look_for_shaft(node)
        return bool(self._proven or self._shafts)

    def blocks(self, target: str) -> Trap | None:
        for loop in self._proven:
            if target.startswith(loop.root or "/"):
                steps = loop.climb(target)[1]
                # One step down may be the real page that the deeper ones copy.
                if steps > 1 or (steps == 1 and target in self._copies):
                    return loop.trap()
        return next((trap for top, trap in self._shafts.items() if target.startswith(top)), None)

    def traps(self) -> Iterable[Trap]:
        return [*(loop.trap() for loop in self._proven), *self._shafts.values()]

    def _look_for_shaft(self, node: _Descent) -> None:
        """One wording all the way down, though no step is taken twice."""
        copies = []
        while node.parent and node.parent.wording_hash == node.wording_hash:
            copies.append(node)
            node = node.parent
        if len(copies) >= _DEPTH_OF_ONE_WORDING and not self.blocks(copies[0].target):
            top = _folder(copies[-1].target)
            self._shafts[top] = excluding("deep_path", top)

    def _look_for_loop(self, page: ObservedPage, node: _Descent) -> None:
        # Numbered steps (1/, part-2/) recur in real trees, whose pages may differ only in that.
        numbered = any(map(str.isdigit, node.step))
        repeats, is_copy, above = 1, False, node.parent
        while above:
            repeats += above.step == node.step
            is_copy |= above.digest == node.digest or (
                above.wording_hash == node.wording_hash and not numbered
            )
            above = above.parent
        if repeats < (2 if is_copy else _REPEATS_WITH_NEW_WORDING):
            return
        loop = self._loops.get(node.step) or _Loop()
        loop.add(page, node.step)
        for step in loop.steps - self._loops.keys():
            remember(self._loops, step, loop, _LIMIT)
        if not loop.proven and (repeats >= _REPEATS or loop.pages >= _LOOPS):
            loop.proven = True
            self._proven.append(loop)


def _folder(target: str) -> str:
    path = target.partition("?")[0]
    return path[: path.rfind("/") + 1]


def _step(source: str, target: str) -> str:
    """The relative link from `source` to a target in a folder below it, else ""."""
    folder = _folder(source)
    step = target[len(folder) :].partition("?")[0] if target.startswith(folder) else ""
    return step if "/" in step else ""


def _leads_down(page: ObservedPage) -> bool:
    folder = _folder(page.target)
    start = len(folder)
    return any(link.find("/", start) > 0 and link.startswith(folder) for link in page.new_links)
