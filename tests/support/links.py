"""The real `coder serve` on loopback, and a client that speaks to it as the page does."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from aiohttp import WSMsgType
from sqlalchemy import text

from tests.support import ROOT

ESCAPE = "\x1b[27u"
"""The key, spelt so that nothing after it can make it a chord."""
PATIENCE = 300


def start_round(command, coders, stories=3, *options):
    texts = {
        f"tale-{n}": f"Story number {n} begins. It has a middle. It ends." for n in range(stories)
    }
    command.add_texts(texts)
    command("--as", "lead", "round", "new", "pilot", "--coders", ",".join(coders), *options)


def rows(command, query):
    with command.open("lead") as study:
        return [tuple(row) for row in study.db.rows(text(query))]


def plain(paint):
    return re.sub(r"\x1b\[[\d;?$]*[a-zA-Z]", "", paint.decode())


class Served:
    def __init__(self, process, errors):
        self.process, self._errors = process, errors
        self.links = json.loads(process.stdout.readline())["links"]

    def stop(self):
        """Stop it as a service manager would, and give all else that it printed."""
        self.process.terminate()
        printed = self.process.stdout.read()
        self.process.wait(PATIENCE)
        self._errors.seek(0)
        return (printed + self._errors.read()).decode()


@contextmanager
def serving(folder, *options, port=0, path=()):
    command = [sys.executable, "-m", "coder", "-C", folder, "--as", "lead", "serve"]
    command += ["--round", "pilot", "--port", str(port), *options]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, *path]))}
    with (
        TemporaryFile() as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=environment
        ) as process,
    ):
        try:
            yield Served(process, errors)
        finally:
            process.terminate()


def children_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for listed in lists for child in listed.read_text().split()]


class Window:
    def __init__(self, socket):
        self.socket = socket

    @classmethod
    async def open(cls, session, link, showing=""):
        window = cls(await session.ws_connect(f"{link}/socket?width=120&height=40"))
        await window.sees(showing)
        return window

    async def press(self, keys, showing=""):
        await self.socket.send_json(["stdin", keys])
        return await self.sees(showing)

    async def sees(self, words):
        """Wait for paints until they have shown some words, and give them."""
        seen = ""
        async with asyncio.timeout(PATIENCE):
            while words not in seen:
                message = await self.socket.receive()
                assert message.type is WSMsgType.BINARY, message
                seen += plain(message.data)
        return seen

    async def farewell(self):
        """Wait for the server to close the connection, and give its reason."""
        async with asyncio.timeout(PATIENCE):
            while (message := await self.socket.receive()).type is WSMsgType.BINARY:
                pass
        self.offers_to_open_again = message.data == 4000  # As page.js has it.
        return message.extra


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.1)
