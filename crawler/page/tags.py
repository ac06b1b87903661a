"""A page's elements by their tag."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

_ALWAYS_READ = (
    "area",
    "base",
    "iframe",
    "img",
    "link",
    "meta",
    "script",
    "style",
    "template",
    "title",
)
# Lexbor tries every name of a list on every element, so the commonest are turned away first.
_SELECTOR = f":not(a,span,div,li,p,code):is({','.join(_ALWAYS_READ)})"


class Tags(dict[str | None, list[LexborNode]]):
    """Those that every page is asked for are found in one walk, as a walk for each is costly.

    A list is of the tree as it was when the list was made, and must not be changed.
    """

    def __init__(self, tree: LexborHTMLParser) -> None:
        super().__init__({name: [] for name in _ALWAYS_READ})
        self.tree = tree
        for node in tree.css(_SELECTOR):
            self.setdefault(node.tag, []).append(node)

    def __missing__(self, name: str) -> list[LexborNode]:
        return self.setdefault(name, self.tree.tags(name))
