from collections import Counter

import pytest
from multidict import CIMultiDict

from crawler.model import Job
from crawler.page.content.text import unpack_text
from crawler.page.extract import ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.publish.lastmod.blocks import Blocks
from crawler.publish.lastmod.edits import Editions
from crawler.publish.lastmod.judgement import TemplateChanges
from crawler.publish.lastmod.site import SiteSample
from crawler.publish.lastmod.versions import Versions
from crawler.settings.crawl import Reading
from crawler.urls.site import Site

ORIGIN = "https://shop.example"


def edited_each_night(*nights, **reading):
    """Each night maps paths to HTML. Gives the paths that count as edited, from the second on."""
    extract = Extractor(Site(f"{ORIGIN}/"), ExtractOptions(Reading(**reading)))

    def read(path, html, outline):
        response = Response(200, CIMultiDict(), "text/html", "utf-8", html.encode())
        record = extract(Job(1, ORIGIN + path, wants_outline=outline), response)
        # A crawl goes on with what it has stored of a page that shows an error screen.
        return published[path] if record.failure else unpack_text(record.text)

    is_small = len(nights[0]) < 10
    published = {path: read(path, html, is_small) for path, html in nights[0].items()}
    known, edited = set(), []
    for night in nights[1:]:
        texts = {path: read(path, html, True) for path, html in night.items()}
        counts = Counter(block for text in texts.values() for block in set(Blocks(text).texts))
        site, changes = SiteSample(len(texts), len(texts), counts), TemplateChanges()
        paths = [p for p in texts if p in published and texts[p].digest() != published[p].digest()]
        versions = [Versions(published[path], texts[path], site) for path in paths]
        found = dict(
            zip(paths, Editions(versions, site, len(texts), known).judge(changes), strict=True)
        )
        known |= changes.learnt
        published |= {p: t for p, t in texts.items() if not (p in found and found[p].is_error_page)}
        edited.append({path for path, judgement in found.items() if judgement.is_edited})
    return edited


@pytest.fixture
def edited():
    return edited_each_night
