"""Whether a page is an article, and what a news sitemap would say of it."""

from crawler.publish.extensions.facts import ArticleFacts
from crawler.publish.extensions.reading.metadata import (
    Metadata,
    language_code,
    moment,
    plain,
    unescaped,
)

_TYPES = ("Article", "BlogPosting")  # endings, so NewsArticle and LiveBlogPosting count
_MAX_TEXT = 300


def read_article(metadata: Metadata) -> ArticleFacts | None:
    """However old it is: that is judged on the night of publishing."""
    dated = [each for each in metadata.of_type(*_TYPES) if "datePublished" in each]
    # Several articles are the teasers of a listing, but two plugins may describe the same one.
    headlines = {metadata.value(each, "headline") for each in dated}
    dates = {moment(metadata.value(each, "datePublished")) for each in dated}
    entity = dated[0] if len(headlines) == 1 or len(dates) == 1 else {}
    published = (
        moment(metadata.value(entity, "datePublished"))
        or moment(metadata.meta("article:published_time"))
        or _from_microdata(metadata)
    )
    if published is None:
        return None
    headline = unescaped(metadata.value(entity, "headline"))
    publisher = unescaped(metadata.value(entity, "publisher", "name"))
    return ArticleFacts(
        published,
        title=(headline or _heading(metadata) or metadata.title)[:_MAX_TEXT],
        publication=(publisher or metadata.meta("og:site_name"))[:_MAX_TEXT],
        language=language_code(metadata.value(entity, "inLanguage")) or metadata.language,
    )


def _from_microdata(metadata: Metadata) -> int | None:
    scopes = metadata.tree.css('[itemtype$="Article"], [itemtype$="BlogPosting"]')
    node = scopes[0].css_first("[itemprop~=datePublished]") if len(scopes) == 1 else None
    if node is None:
        return None
    return moment(node.attributes.get("content") or node.attributes.get("datetime") or node.text())


def _heading(metadata: Metadata) -> str:
    """Unlike the title, the article's own heading does not end in the site's name."""
    node = metadata.tree.css_first("article h1, main h1")
    return plain(node.text()) if node else ""
