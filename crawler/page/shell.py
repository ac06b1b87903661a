"""Noticing a page that is empty until its scripts have run."""

from selectolax.lexbor import LexborHTMLParser

_FEW_LINKS = 3
_LITTLE_TEXT = 100
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_UNSEEN = ["script", "style", "noscript", "template", "svg"]
_BOILERPLATE = ["header", "nav", "footer", "aside"]
# Where the common frameworks put an app.
_MOUNTS = "#root,#app,#__next,#__nuxt,#___gatsby,#svelte,#q-app,app-root,[ng-view],[ui-view],main"


def is_app_shell(tree: LexborHTMLParser, link_count: int) -> bool:
    """Asked of every page, so nearly all must leave at the first comparison."""
    return link_count <= _FEW_LINKS and _has_scripts(tree) and _text(tree, _UNSEEN) < _LITTLE_TEXT


def lacks_content(tree: LexborHTMLParser) -> bool:
    """Whether the page has scripts, and next to no text beside its menus or an empty app."""
    if not _has_scripts(tree):
        return False
    has_empty_mount = any(not node.text(strip=True) for node in tree.css(_MOUNTS))
    return has_empty_mount or _text(tree, _UNSEEN + _BOILERPLATE) < _LITTLE_TEXT


def _has_scripts(tree: LexborHTMLParser) -> bool:
    types = (node.attributes.get("type") or "" for node in tree.tags("script"))
    return any(each.strip().lower() in _SCRIPT_TYPES for each in types)


def _text(tree: LexborHTMLParser, without: list[str]) -> int:
    copy = tree.clone()
    copy.strip_tags(without, recursive=True)
    return len(copy.body.text(strip=True)) if copy.body else 0
