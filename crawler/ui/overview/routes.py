"""The routes of the overview and the structure."""

from aiohttp import web

from crawler.audit.analysis import ensure_audit
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.ui.replies import FOLDER, SITE, reading, reply
from crawler.urls.identity import split_origin
from crawler.web import queries
from crawler.web.summary import summary

routes = web.RouteTableDef()


@routes.get(f"{SITE}/summary")
async def summary_of_crawl(request: web.Request) -> web.Response:
    def read(store: Store, crawl: CrawlNote) -> object:
        figures = summary(store, crawl, ensure_audit(store), queries.count_verdicts(store))
        return figures | {"origin": split_origin(crawl.site)[0]}

    is_crawled = request.app[FOLDER].state(request.match_info["site"])
    return reply(await reading(request, read) if is_crawled else None)


def install(app: web.Application) -> None:
    app.add_routes(routes)
