"""One coder's app, in a process of its own, and the one window that shows it.

The process outlives a connection, so a reload finds everything as she left it, an open memo too.
textual-serve's own `AppService` starts a process for each connection, through a shell.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from aiohttp import WSCloseCode, web

from coder.serving.links import Links
from coder.settings import SETTINGS_FOLDER
from coder.study.store.database import PATIENCE

_CLOSED_WITH_A_REASON = 4000
"""A WebSocket's closing code, after which the page offers to open again."""
_CLOSED_FOR_GOOD = 4001
"""After this it offers nothing, and after any other it connects again by itself."""
_MOVED = "Your link is open in another window now."
_IDLE = "Paused, since no key was pressed for a while. Your work is saved."
_REVOKED = "This link has been withdrawn. Your work is saved."
_CRASHED = "Something went wrong on the server. Your earlier work is saved."
_COMMAND = (sys.executable, "-P", "-m", "coder.tui.served")
_CHECKING_SECONDS = 0.5
_CLOSING_SECONDS = 2
_COLUMNS, _ROWS = (20, 400), (8, 200)


@dataclass(frozen=True)
class Window:
    """A browser's connection, and the secret that let it in."""

    socket: web.WebSocketResponse
    transport: asyncio.Transport
    secret: str

    async def close(self, reason: str) -> None:
        may_reopen = reason in (_MOVED, _IDLE, _CRASHED)
        with_a_reason = _CLOSED_WITH_A_REASON if may_reopen else _CLOSED_FOR_GOOD
        code = with_a_reason if reason else WSCloseCode.GOING_AWAY
        try:
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self.socket.close(code=code, message=reason.encode())
        except TimeoutError:  # Its laptop is asleep.
            self.transport.abort()


@dataclass(frozen=True)
class Size:
    width: int
    height: int

    @classmethod
    def within_limits(cls, width: str | int, height: str | int) -> "Size":
        return cls(_clamped(int(width), *_COLUMNS), _clamped(int(height), *_ROWS))


def _clamped(number: int, least: int, most: int) -> int:
    return max(least, min(number, most))


class AppProcess:
    def __init__(
        self, links: Links, coder: str, idle_seconds: float, log: Callable[[str], None]
    ) -> None:
        self._links, self._coder, self._idle_seconds, self._log = links, coder, idle_seconds, log
        self._process: Process | None = None
        self._relaying: asyncio.Task[None] | None = None
        self._window: Window | None = None
        self._last_input = 0.0
        self._changing = asyncio.Lock()
        """Held while the window or the process changes."""

    async def attach(self, window: Window, size: Size) -> None:
        """Show her app in this window. The earlier one may be a connection that dropped unseen."""
        async with self._changing:
            await self._close_window(_MOVED)
            self._window, self._last_input = window, monotonic()
            self._log(f"{self._coder} connected.")
            if self._process and self._relaying and not self._relaying.done():
                await self.resize(window, size)
                await self._send(b"M", json.dumps({"type": "attach"}))
            else:
                self._process = await self._start(size)
                self._relaying = asyncio.create_task(self._relay(self._process))

    def detach(self, window: Window) -> None:
        if window is self._window:
            self._window = None
            self._log(f"{self._coder} disconnected.")
        if window.transport.get_write_buffer_size():  # Or later paints would wait behind these.
            window.transport.abort()

    async def type(self, window: Window, keys: str) -> None:
        if keys and window is self._window:  # To Textual, an empty packet is the end of input.
            self._last_input = monotonic()
            await self._send(b"D", keys)

    async def resize(self, window: Window, size: Size) -> None:
        if window is self._window:
            await self._send(b"M", json.dumps({"type": "resize", **vars(size)}))

    async def watch(self) -> None:
        """Until cancelled, end the app whenever its link is revoked or it is left idle."""
        while True:
            await asyncio.sleep(_CHECKING_SECONDS)
            if self._window and not self._links.opens(self._coder, self._window.secret):
                self._log(f"{self._coder}'s link was revoked.")
                await self.end(_REVOKED)
            elif self._process and monotonic() - self._last_input > self._idle_seconds:
                await self.end(_IDLE)

    async def end(self, reason: str = "") -> None:
        """Close the window, and wait for the app to store the keys that it has and to end."""
        async with self._changing:
            await self._close_window(reason)
            if self._process and self._process.stdin and self._relaying:
                self._process.stdin.close()
                _, unended = await asyncio.wait([self._relaying], timeout=2 * PATIENCE)
                if unended:
                    self._process.kill()
                await self._relaying
            self._process = None

    async def _close_window(self, reason: str) -> None:
        window, self._window = self._window, None
        if window:
            await window.close(reason)

    async def _start(self, size: Size) -> Process:
        """Start her app, which is told no secret. Its errors go to the server's terminal."""
        links = self._links
        environment = {
            SETTINGS_FOLDER: str(links.folder_of(self._coder)),
            "COLUMNS": str(size.width),
            "ROWS": str(size.height),
            "TEXTUAL_COLOR_SYSTEM": "truecolor",
        }
        return await asyncio.create_subprocess_exec(
            *_COMMAND,
            *(links.study_folder, links.round.uuid, self._coder),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | environment,
            start_new_session=True,  # Or ctrl+c would end it before it had stored its keys.
        )

    async def _send(self, kind: bytes, text: str) -> None:
        if self._process and (pipe := self._process.stdin) and not pipe.is_closing():
            payload = text.encode(errors="replace")
            pipe.write(kind + len(payload).to_bytes(4, "big") + payload)
            with suppress(ConnectionError):  # `_relay` reports that the app has ended.
                await pipe.drain()

    async def _relay(self, process: Process) -> None:
        """Pass the app's paints to whichever window is open, until the app ends."""
        assert process.stdout
        farewell = ""
        with suppress(asyncio.IncompleteReadError):
            while header := await process.stdout.readexactly(5):
                payload = await process.stdout.readexactly(int.from_bytes(header[1:], "big"))
                if header.startswith(b"E"):
                    farewell = payload.decode()
                elif self._window:
                    with suppress(ConnectionError):
                        await self._window.socket.send_bytes(payload)
        await process.wait()
        self._log(f"{self._coder}'s app ended.")
        await self._close_window(farewell or _CRASHED)
