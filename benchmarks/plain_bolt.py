"""The baseline: a slack-bolt app on FastAPI that answers each mention and stores nothing."""

import sys

import uvicorn
from fastapi import FastAPI, Request, Response
from slack_bolt import App, Say
from slack_bolt.adapter.fastapi import SlackRequestHandler
from slack_bolt.authorization import AuthorizeResult
from slack_sdk import WebClient


def main(port: str, api_url: str, token: str, secret: str) -> None:
    def authorize() -> AuthorizeResult:
        return AuthorizeResult(enterprise_id=None, team_id=None, bot_token=token)

    app = App(client=WebClient(base_url=api_url), signing_secret=secret, authorize=authorize)
    web, handler = FastAPI(), SlackRequestHandler(app)

    @app.event("app_mention")
    def answer(event: dict[str, str], say: Say) -> None:
        say("Hello", thread_ts=event["ts"])

    @web.post("/hooks/slack")
    async def hook(request: Request) -> Response:
        return await handler.handle(request)

    uvicorn.run(web, port=int(port), log_level="error")


if __name__ == "__main__":
    main(*sys.argv[1:])
