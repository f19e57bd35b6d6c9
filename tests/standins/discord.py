"""Discord's gateway and REST API, as far as the bot uses them."""

import json
import time
from typing import ClassVar

from aiohttp import web

from tests.standins.server import StandIn, until

ME, GUILD, MY_ROLE = "900000000000000001", "900000000000000002", "900000000000000003"
CHANNELS = [str(number) for number in range(100, 150)]
THREAD = "200"  # in the first channel
MESSAGE_CONTENT = 1 << 15


def _json(data, status=200, **headers):
    # `web.json_response` adds a charset, which discord.py does not take for JSON.
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def user(id, **fields):
    return {"id": id, "username": f"user{id}", "discriminator": "0", "avatar": None, **fields}


def message(id, channel, author, content, **fields):
    defaults = {"type": 0, "mentions": [], "mention_roles": [], "mention_everyone": False}
    return (
        {"id": id, "channel_id": channel, "author": author, "content": content} | defaults | fields
    )


def _guild():
    role = {"name": "role", "permissions": "0", "colors": {"primary_color": 0}}
    channel = {"type": 0, "name": "channel", "position": 0, "permission_overwrites": []}
    archive = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2027-01-01"}
    thread = {"id": THREAD, "parent_id": CHANNELS[0], "owner_id": "1", "name": "thread", "type": 11}
    return {
        "id": GUILD,
        "name": "guild",
        "unavailable": False,
        "member_count": 1,
        "members": [],
        "roles": [role | {"id": GUILD}, role | {"id": MY_ROLE, "tags": {"bot_id": ME}}],
        "channels": [channel | {"id": id} for id in CHANNELS],
        "threads": [thread | {"message_count": 0, "member_count": 0, "thread_metadata": archive}],
    }


class Discord(StandIn):
    name = "discord"
    tokens: ClassVar = {"DISCORD_TOKEN": "discord-secret"}
    max_length = 2000
    channels = CHANNELS
    broadcast = "@everyone"

    def __init__(self):
        super().__init__()
        self.portal_grants_content = self.gateway_grants_content = True
        self.heartbeat_seconds, self.greets, self.handshakes = 41.25, True, 0
        self.events, self.heartbeats, self.typing, self.commands = [], [], [], []
        self.shards = []
        self.intents, self.resumes, self.deferred = None, 0, 0

    def routes(self):
        api = "/api/v10"
        return [
            web.get(f"{api}/users/@me", self._log_in),
            web.get(f"{api}/oauth2/applications/@me", self._application),
            web.get(f"{api}/gateway/bot", self._gateway_address),
            web.put(f"{api}/applications/{ME}/commands", self._register),
            web.post(f"{api}/channels/{{channel}}/typing", self._type),
            web.post(f"{api}/channels/{{channel}}/messages", self._post),
            web.post(f"{api}/interactions/{{id}}/{{token}}/callback", self._defer),
            web.post(f"{api}/webhooks/{ME}/{{token}}", self._follow_up),
            web.get("/gw", self._gateway),
        ]

    async def say(self, text, author="1", channel=CHANNELS[0], mention=True, dm=False, **fields):
        """Deliver a message, and return it."""
        content = f"<@{ME}> {text}" if mention and not dm else text
        event = message(str(next(self.ids)), channel, user(author), content)
        event["mentions"] = [user(ME, bot=True)] if mention and not dm else []
        event |= {"channel_id": f"77{author}"} if dm else {"guild_id": GUILD}
        event |= fields
        await self.redeliver(event)
        return event

    async def redeliver(self, event):
        await self._dispatch("MESSAGE_CREATE", event)

    async def command(self, name, author="1", channel=CHANNELS[0], manages=False):
        member = {"user": user(author), "roles": [], "flags": 0, "permissions": str(16 * manages)}
        answered = len(self.command_answers)
        await self._dispatch(
            "INTERACTION_CREATE",
            {
                "id": str(next(self.ids)),
                "application_id": ME,
                "type": 2,
                "token": "interaction",
                "version": 1,
                "attachment_size_limit": 1,
                "guild_id": GUILD,
                "channel": {"id": channel, "type": 0},
                "member": member,
                "data": {"id": "1", "name": name, "type": 1},
            },
        )
        await until(lambda: len(self.command_answers) > answered)
        return self.command_answers[-1]

    async def ask_to_reconnect(self):
        await self.emit({"op": 7, "d": None})
        self.socket = None

    async def _dispatch(self, kind, data):
        self.events.append({"op": 0, "t": kind, "s": len(self.events) + 1, "d": data})
        await self.emit(self.events[-1])

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        self.handshakes += 1
        if self.greets:
            hello = {"heartbeat_interval": self.heartbeat_seconds * 1000}
            await socket.send_json({"op": 10, "d": hello})
        async for frame in socket:
            op, data = frame.json()["op"], frame.json()["d"]
            if op == 1:
                self.heartbeats.append(time.perf_counter())
                await socket.send_json({"op": 11, "d": None})
            elif op == 2 and data["intents"] & MESSAGE_CONTENT and not self.gateway_grants_content:
                await socket.close(code=4014)
            elif op in (2, 6):
                await self._open_session(socket, data)
                self.transport = request.transport
        if self.socket is socket:
            self.socket = None
        return socket

    async def _open_session(self, socket, data):
        sent = data.get("seq", len(self.events))
        if "intents" in data:
            self.intents = data["intents"]
            self.shards.append(data["shard"])
            ready = {
                "user": user(ME, bot=True),
                "guilds": [{"id": GUILD, "unavailable": True}],
                "session_id": "session",
                "resume_gateway_url": f"ws://{self.address}/gw",
                "shard": data["shard"],
            }
            await self._dispatch("READY", ready)
            await self._dispatch("GUILD_CREATE", _guild())
        else:
            self.resumes += 1
            await self._dispatch("RESUMED", {})
        while sent < len(self.events):  # a resumed session gets what it missed
            await socket.send_json(self.events[sent])
            sent += 1
        self.socket = socket
        self.connections += 1

    async def _log_in(self, request):
        if request.headers["Authorization"] != f"Bot {self.tokens['DISCORD_TOKEN']}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(user(ME, bot=True))

    async def _application(self, request):
        texts = dict.fromkeys(["name", "description", "verify_key"], "app")
        switches = {"icon": None, "bot_public": True, "bot_require_code_grant": False}
        flags = self.portal_grants_content << 19
        return _json({"id": ME, "owner": user("1"), "flags": flags, **texts, **switches})

    async def _gateway_address(self, request):
        limit = dict.fromkeys(["total", "remaining", "reset_after", "max_concurrency"], 1)
        return _json({"url": f"ws://{self.address}/gw", "shards": 1, "session_start_limit": limit})

    async def _register(self, request):
        self.commands = [command["name"] for command in await request.json()]
        return _json([])

    async def _type(self, request):
        self.typing.append(request.match_info["channel"])
        return web.Response(status=204)

    async def _post(self, request):
        channel, body = request.match_info["channel"], await request.json()
        answers = str(body["message_reference"]["message_id"])
        status = self.take_post(channel, answers, body["content"], body)
        if status != 200:
            return _json({"message": "no", "code": 1, "retry_after": 0.2}, status, Via="1.1 google")
        return _json(message(str(next(self.ids)), channel, user(ME, bot=True), body["content"]))

    async def _defer(self, request):
        self.deferred += (await request.json())["type"] == 5
        return _json({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _follow_up(self, request):
        self.command_answers.append((await request.json())["content"])
        return _json(message(str(next(self.ids)), CHANNELS[0], user(ME, bot=True), "done"))
