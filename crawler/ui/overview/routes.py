"""The routes of the overview and the structure."""

from aiohttp import web

from crawler.audit.tables.note import AuditNote
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.ui.audited import NotCrawledError, audited_of, reading_audited
from crawler.ui.replies import SITE, reply
from crawler.urls.identity import split_origin
from crawler.web import queries
from crawler.web.summary import summary

routes = web.RouteTableDef()


@routes.get(f"{SITE}/summary")
async def summary_of_crawl(request: web.Request) -> web.Response:
    def read(store: Store, crawl: CrawlNote, audit: AuditNote) -> object:
        figures = summary(store, crawl, audit, queries.count_verdicts(store))
        return figures | {"origin": split_origin(crawl.site)[0]}

    try:
        await audited_of(request, renew=True)
    except NotCrawledError:
        return reply(None)
    return reply(await reading_audited(request, read))


def install(app: web.Application) -> None:
    app.add_routes(routes)
