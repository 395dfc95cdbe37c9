from collections.abc import Callable

from fastapi import FastAPI

from bot.ingress.api import decisions, requests, tasks
from bot.ingress.api.gate import DOCUMENT, Core, Gate
from bot.ingress.api.problems import documented, explain_errors
from bot.ingress.routes import MAX_BODY_BYTES
from bot.requests.request import RequestContext


def api_app(app: RequestContext, stopping: Callable[[], bool]) -> FastAPI:
    """Whatever waits or streams ends soon after `stopping` turns true."""
    api = FastAPI(
        title="Muster",
        version="1",
        openapi_url=DOCUMENT,
        # Their pages would load scripts from another host.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        responses=documented(401, 422, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    for module in (requests, tasks, decisions):
        api.include_router(module.router)
    explain_errors(api)
    api.add_middleware(Gate, core=Core(app, stopping))
    return api
