"""What the server does with its own page's connections, on loopback and by a clock that we set."""

import asyncio
import json
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from coder.serving.address import Address
from coder.serving.links import Links
from coder.serving.server import Server
from tests.support.links import ESCAPE, Window, rows, start_round, until

IDLE_SECONDS = 60
ECHO = """
import os, sys

def paint(payload):
    sys.stdout.buffer.write(b"D" + len(payload).to_bytes(4, "big") + payload)
    sys.stdout.buffer.flush()

paint(f"{os.environ['COLUMNS']} by {os.environ['ROWS']}".encode())
while header := sys.stdin.buffer.read(5):
    payload = sys.stdin.buffer.read(int.from_bytes(header[1:], "big"))
    paint(bytes(30_000_000) if payload == b"flood" else b"<" + payload + b">")
"""
"""A stand-in for the app, which paints each packet that it gets."""


@pytest.fixture
def echo(monkeypatch):
    monkeypatch.setattr("coder.serving.app_process._COMMAND", (sys.executable, "-c", ECHO))


@pytest.fixture
async def served(coder, monkeypatch):
    start_round(coder, ["ana", "ben"])
    with coder.open("lead") as study:
        links = Links(study, "pilot")
    served = SimpleNamespace(now=0, log=[], link=f"/{links.secret_of('ana')}")
    monkeypatch.setattr("coder.serving.app_process.monotonic", lambda: served.now)
    address = Address(URL("http://127.0.0.1"), is_private=True)
    server = Server(links, address, IDLE_SECONDS, served.log.append)
    async with TestClient(TestServer(server.application())) as served.client:
        yield served


@pytest.mark.parametrize(
    "junk",
    [
        ("{", "[]", '["stdin", 1]', '["resize", {"width": "wide"}]', '["quit"]', '["blur"]'),
        ('["stdin", ""]',),
        ("[" * 500_000,),
        ("9" * 5000,),
    ],
    ids=["unknown", "empty", "nested", "a long number"],
)
async def test_a_malformed_message_is_dropped_and_she_goes_on(echo, served, junk):
    window = await Window.open(served.client, served.link, "120 by 40")
    for message in junk:
        await window.socket.send_str(message)
    await window.socket.send_bytes(b'["stdin", "k"]')
    assert await window.press("j", "<j>") == "<j>"


async def test_a_message_over_the_limit_closes_only_the_connection(echo, served):
    window = await Window.open(served.client, served.link, "120 by 40")
    await window.press("x" * 1_000_000, "x>")
    with suppress(ConnectionError):
        await window.press("x" * 1_100_000)
    await window.farewell()
    await Window.open(served.client, served.link, "attach")  # Not started afresh.


async def test_a_size_is_kept_within_limits(echo, served):
    assert (await served.client.get(f"{served.link}/socket?width=wide")).status == 400
    window = Window(await served.client.ws_connect(f"{served.link}/socket?width=99999&height=-1"))
    assert await window.sees("by") == "400 by 8"
    await window.socket.send_json(["resize", {"width": 0, "height": 99999}])
    resized = json.loads((await window.sees(">")).strip("<>"))
    assert (resized["width"], resized["height"]) == (20, 200)


async def test_paints_for_a_connection_that_has_dropped_hold_up_no_new_one(echo, served):
    reader, writer = await asyncio.open_connection("127.0.0.1", served.client.port)
    writer.write(
        f"GET {served.link}/socket HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: upgrade\r\n"
        f"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
    )
    await reader.readuntil(b"120 by 40")
    keys, no_mask = b'["stdin", "flood"]', bytes(4)
    writer.write(bytes([0x81, 0x80 + len(keys)]) + no_mask + keys)
    await reader.readexactly(1000)  # And no more of it.
    writer.write(b"\x88\x80" + no_mask)  # The server lets go, as it does without a heartbeat.
    await until(lambda: "ana disconnected." in served.log)
    await Window.open(served.client, served.link, "attach")
    writer.close()


async def test_idleness_counts_from_her_last_key_and_loses_no_memo(served, coder, monkeypatch):
    monkeypatch.setattr("coder.serving.app_process._CHECKING_SECONDS", 0.01)
    window = await Window.open(served.client, served.link, "this is how to code")
    served.now = IDLE_SECONDS - 1
    await window.press(f"{ESCAPE}1mLeft", "Left")
    served.now = IDLE_SECONDS + 1
    await asyncio.sleep(0.1)
    await window.press(" open", "Left open")
    served.now += IDLE_SECONDS + 1
    assert "Paused" in await window.farewell()
    assert window.offers_to_open_again
    await until(lambda: "ana's app ended." in served.log)
    assert rows(coder, "SELECT memo FROM coding") == [("Left open",)]
