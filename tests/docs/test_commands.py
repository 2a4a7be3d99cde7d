"""Every command that the README and the manual show is run, or else it installs.

A page's blocks are taken in order, in a copy of the sample. One marked `sh` or `python` is run,
and one with a `title` is a file for those that follow. One that is also marked `live` needs a
real model, an extra or PostgreSQL, and no block but another live one may depend on it. Where a page
offers a choice, blocks are marked `route=NAME`, and it is run once for each route.
"""

import re
import tomllib

import pytest

from tests.docs.inputs import answer, provide
from tests.docs.keys import user_of
from tests.docs.pages import PAGES, blocks_of, name_of
from tests.docs.shell import Shell, commands_in
from tests.support import ROOT

RUN = ("sh", "python")
NOT_RUN = ("console", "bash", "shell", "zsh", "powershell", "")
INSTALLING = re.compile(
    r"(pipx?|uvx?|make|git clone|cd|(python3|py) -m venv|source \S+/activate|& \S+Activate.ps1)( |$)"
)


def runs():
    for page in PAGES:
        name, all_blocks = name_of(page), blocks_of(page)
        for route in sorted({block.route for block in all_blocks if block.route}) or [""]:
            blocks = [block for block in all_blocks if block.route in ("", route)]
            label = f"{name}-{route}" if route else name
            plain = [block for block in blocks if not block.is_live]
            if any(block.language in RUN and not block.title for block in plain):
                marks = [] if page.parent == ROOT else [pytest.mark.slow]
                yield pytest.param(name, plain, id=label, marks=marks)
            if live := [position for position, block in enumerate(blocks) if block.is_live]:
                needed = blocks[: live[-1] + 1]
                yield pytest.param(name, needed, id=f"{label}-live", marks=pytest.mark.live)


@pytest.mark.parametrize(("name", "blocks"), list(runs()))
def test_the_commands_that_a_page_shows_work_in_order(
    name, blocks, sample, server, tmp_path, monkeypatch, request
):
    server.answer = answer
    monkeypatch.chdir(sample.folder)
    provide(sample.folder)
    shell = Shell(
        monkeypatch,
        tmp_path.resolve(),
        server.url,
        lambda: request.getfixturevalue("empty_database"),
        user_of(name),
    )
    for block in blocks:
        if block.title:
            shell.write(block.title, block.body)
        elif block.language == "python":
            exec(block.body, {})
        elif block.language == "sh":
            for line in block.lines:
                shell.run(line)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_command_that_is_not_run_installs_something_that_exists(page):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.M)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = [line for block in blocks_of(page) if block.language in NOT_RUN for line in block.lines]
    for words in (words for line in lines for words in commands_in(line)):
        command = " ".join(words)
        assert INSTALLING.match(command), (
            f"Put `{command}` in an sh block, or output in a text one."
        )
        if words[0] == "make":
            assert {word for word in words[1:] if "=" not in word} <= set(targets)
        for extras in re.findall(r"\[(.*?)\]", command):
            assert set(extras.split(",")) <= set(project["optional-dependencies"])
