"""Runs a page's lines as its reader's shell would, but with the test's endpoint and database."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
import urllib.request
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

from tests.conftest import Command
from tests.support import ROOT
from tests.support.driver import driving

_NAMES_AN_ENDPOINT = ("--base-url", "--endpoint")
_OTHER_PROGRAMS = {"cat": "cat", "cp": "cp", "mkdir": "mkdir", "python": sys.executable}


def commands_in(line):
    """Split a line into the words of each command that `&&` joins."""
    words = shlex.split(line, comments=True)
    return [list(run) for is_join, run in groupby(words, lambda word: word == "&&") if not is_join]


class Shell:
    def __init__(self, monkeypatch, home, endpoint, new_database, user):
        self._monkeypatch, self._home, self._endpoint = monkeypatch, home, endpoint
        self._new_database, self._user = new_database, user
        self._database = ""
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint)
        monkeypatch.setenv("PYTHONPATH", str(ROOT))

    def write(self, title, body):
        path = Path(self._at_home(title))
        assert path.resolve().is_relative_to(self._home), f"{title} is outside the test's folder"
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.name == "settings.toml":
            body = re.sub(r'https?://[^\s"]+', self._endpoint, body)
        path.write_text(body, "utf-8")

    def run(self, line):
        print(f"$ {line}")
        for words in commands_in(line):
            words = [self._stand_in(*pair) for pair in zip(["", *words], words, strict=False)]
            if words[-2:-1] == [">"]:
                self.write(words[-1], self._output_of(*words[:-2]))
            else:
                print(self._output_of(*words))

    def _at_home(self, word):
        word = re.sub(r"^~/\.config(?=/)", os.environ["XDG_CONFIG_HOME"], word)
        return re.sub(r"^~(?=/|$)", str(self._home), word)

    def _stand_in(self, before, word):
        """No line reaches an endpoint or a database that the test didn't start."""
        assert word not in ("|", "--host"), f"A page's commands can't use {word}."
        if before in _NAMES_AN_ENDPOINT:
            return self._endpoint
        if (option := word.partition("=")[0]) in _NAMES_AN_ENDPOINT and option != word:
            return f"{option}={self._endpoint}"
        if "postgresql://" in word:
            assert self._database, "The page has no `createdb` before this."
            return re.sub(r"postgresql://\S*", self._database, word)
        if before == "--url":  # A proxy's address is only printed.
            return word
        return self._at_home(re.sub(r"https?://\S+", self._endpoint, word))

    def _output_of(self, program, *arguments):
        match program:
            case "coder" if "serve" in arguments and "--revoke" not in arguments:
                return self._serve(arguments)
            case "coder":
                return self._coder(arguments)
            case "cd":
                self._monkeypatch.chdir(*arguments)
            case "export":
                self._monkeypatch.setenv(*arguments[0].split("=", 1))
            case "unset":
                self._monkeypatch.delenv(*arguments)
            case "createdb":
                self._database = self._new_database()
            case _:
                assert program in _OTHER_PROGRAMS, f"The test doesn't know how to run {program}."
                return subprocess.check_output([_OTHER_PROGRAMS[program], *arguments], text=True)
        return ""

    def _coder(self, arguments):
        """Only the app is told that it has a terminal, so nothing else stops to ask."""
        with (
            patch("coder.cli.app.has_terminal", lambda: True),
            patch("coder.tui.app.run_app", lambda bench: asyncio.run(self._use(bench))),
            # The process that learns suggestions takes seconds to start.
            patch("coder.tui.screens.code.suggester._FEWEST_READINGS", 1000),
            patch("coder.tui.screens.code.suggester._FIRST_PAINT_SECONDS", 0),
        ):
            return Command(".", os.environ.get("CODER_DATABASE", ""))(*arguments)

    async def _use(self, bench):
        async with driving(bench, size=(120, 40), notifications=True) as app:
            if "Your name as a coder" in app.screen:
                await app.press("", "ana", "enter")
            await self._user(app)
            app.send("q")
            async with asyncio.timeout(60):
                while not bench._exit:
                    await asyncio.sleep(0.01)
        if bench.failures:
            raise bench.failures[0]

    def _serve(self, arguments):
        """Start the server on a free port, open each link that leads here, and stop it."""
        command = [sys.executable, "-m", "coder", *arguments, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                links = json.loads(printed := process.stdout.readline())["links"]
                assert links
                for link in links.values():
                    if "--url" in arguments:
                        assert link.startswith(arguments[arguments.index("--url") + 1])
                    else:
                        with urllib.request.urlopen(link, timeout=60) as page:
                            assert b"terminal.js" in page.read()
            finally:
                process.terminate()
        assert process.returncode == 0
        return printed
