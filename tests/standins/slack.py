"""Slack's Socket Mode and Web API, as far as the bot uses them."""

import time
from typing import ClassVar

import yaml
from aiohttp import web

from adapters.slack import SlackAdapter
from tests.standins.server import StandIn, until

ME = "UBOT"
CHANNELS = [f"C{number}" for number in range(100, 150)]


class Slack(StandIn):
    name = "slack"
    tokens: ClassVar = {"SLACK_BOT_TOKEN": "xoxb-secret", "SLACK_APP_TOKEN": "xapp-secret"}
    max_length = 4000
    channels = CHANNELS
    broadcast = "<!channel>"

    def __init__(self):
        super().__init__()
        self.scopes = yaml.safe_load(SlackAdapter.manifest())["oauth_config"]["scopes"]["bot"]
        self.admins, self.creator = set(), "UCREATOR"
        self.unacked = {}  # by envelope id: the envelope, and when it was sent
        self.ack_seconds = []

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._api),
            web.post("/respond", self._respond),
            web.get("/ws", self._socket),
        ]

    async def say(self, text, author="1", channel=CHANNELS[0], mention=True, dm=False, **fields):
        """Deliver a message, and return it. A mention comes as two events, as on Slack."""
        event = {
            "type": "message",
            "user": f"U{author}",
            "channel": f"D{author}" if dm else channel,
            "channel_type": "im" if dm else "channel",
            "ts": f"{next(self.ids)}.000100",
            "text": f"<@{ME}> {text}" if mention and not dm else text,
        } | fields
        await self.redeliver(event)
        if mention and not dm:
            await self.redeliver(event | {"type": "app_mention"})
        return event | {"id": event["ts"]}

    async def redeliver(self, event):
        await self._envelop(
            "events_api", {"type": "event_callback", "team_id": "T1", "event": event}
        )

    async def command(self, name, author="1", channel=CHANNELS[0], manages=False):
        self.admins = {f"U{author}"} if manages else set()
        answered = len(self.command_answers)
        who = {"team_id": "T1", "channel_id": channel, "user_id": f"U{author}"}
        what = {
            "command": "/zatsudan",
            "text": name,
            "response_url": f"http://{self.address}/respond",
        }
        await self._envelop("slash_commands", who | what)
        await until(lambda: len(self.command_answers) > answered)
        return self.command_answers[-1]

    async def ask_to_reconnect(self):
        await self.emit({"type": "disconnect", "reason": "refresh_requested"})
        self.socket = None

    async def _envelop(self, kind, payload):
        envelope = {"type": kind, "envelope_id": str(next(self.ids)), "payload": payload}
        self.unacked[envelope["envelope_id"]] = envelope, time.perf_counter()
        await self.emit(envelope)

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        resent = set()
        while owed := [id for id in self.unacked if id not in resent]:
            for id in owed:
                resent.add(id)
                if id in self.unacked:
                    await socket.send_json(self.unacked[id][0])
        self.socket, self.transport = socket, request.transport
        self.connections += 1
        async for frame in socket:
            if acked := self.unacked.pop(frame.json()["envelope_id"], None):
                self.ack_seconds.append(time.perf_counter() - acked[1])
        if self.socket is socket:
            self.socket = None
        return socket

    async def _api(self, request):
        method = request.match_info["method"]
        token = self.tokens["SLACK_APP_TOKEN" if method.startswith("apps.") else "SLACK_BOT_TOKEN"]
        if request.headers.get("Authorization") != f"Bearer {token}":
            return web.json_response({"ok": False, "error": "invalid_auth"})
        if method == "chat.postMessage":
            return self._post(await request.json())
        asked = {**request.query, **await request.post()}
        answers = {
            "auth.test": {"user_id": ME, "bot_id": "BBOT", "team_id": "T1"},
            "apps.connections.open": {"url": f"ws://{self.address}/ws"},
            "users.info": {"user": {"is_admin": asked.get("user") in self.admins}},
            "conversations.info": {"channel": {"creator": self.creator}},
        }
        headers = {"X-OAuth-Scopes": ",".join(self.scopes)}
        return web.json_response({"ok": True, **answers[method]}, headers=headers)

    def _post(self, body):
        status = self.take_post(body["channel"], body["thread_ts"], body["text"], body)
        if status == 429:
            refusal = {"ok": False, "error": "ratelimited"}
            return web.json_response(refusal, status=429, headers={"Retry-After": "0"})
        error = {403: "not_in_channel", 400: "msg_too_long"}.get(status)
        return web.json_response({"ok": not error, "error": error, "ts": "1.1", "message": body})

    async def _respond(self, request):
        self.command_answers.append((await request.json())["text"])
        return web.Response(text="ok")
