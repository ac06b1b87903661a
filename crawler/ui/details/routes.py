"""The routes of this part of the app."""

from aiohttp import web

routes = web.RouteTableDef()


def install(app: web.Application) -> None:
    app.add_routes(routes)
