"""Runs the real `bot` command with the client libraries pointed at the stand-ins.

With STANDIN_DELAY set, the model is replaced by one that takes that many seconds and says all the
user's turns that it was given, joined by 、.
"""

import functools
import os
import time

import discord
import yarl
from slack_sdk.web.async_client import AsyncWebClient

import adapters.slack
from bot.cli import main
from bot.reply import Reply
from bot.responder import Responder
from tests.standins.loopback import forbid_other_hosts


def echo_history(self, turns, refused=()):
    time.sleep(float(os.environ["STANDIN_DELAY"]))
    if turns[-1].startswith("crash"):
        raise ValueError(turns[-1])
    return Reply("、".join(turns[::2]), "model")


forbid_other_hosts()
discord.http.Route.BASE = f"{os.environ.get('STANDIN_DISCORD')}/api/v10"
# With a fixed range of shards, discord.py does not ask where the gateway is.
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(
    f"{os.environ.get('STANDIN_DISCORD')}/gw".replace("http", "ws")
)
AsyncWebClient.__init__ = functools.partialmethod(
    AsyncWebClient.__init__, base_url=f"{os.environ.get('STANDIN_SLACK')}/api/"
)
adapters.slack._TOKEN_CHECK_SECONDS = float(os.environ.get("STANDIN_TOKEN_CHECK", 60))
if "STANDIN_DELAY" in os.environ:
    Responder.respond = echo_history
main()
