"""Noticing a page that is empty until its scripts have run."""

from selectolax.lexbor import LexborHTMLParser


def is_app_shell(tree: LexborHTMLParser, link_count: int) -> bool:
    if link_count > 3 or not tree.tags("script"):
        return False
    copy = tree.clone()
    copy.strip_tags(["script", "style", "noscript"], recursive=True)
    return copy.body is not None and len(copy.body.text(strip=True)) < 100
