"""What the prose names is there: commands, flags, files and headings."""

import re
import shlex
from functools import cache
from typing import Literal, get_args, get_origin, get_type_hints
from urllib.parse import unquote

import pytest
import typer

from coder.cli import COMMANDS, cli
from tests.docs.pages import PAGES, name_of, prose_of
from tests.support import ROOT

WITH_LINKS = [*PAGES, ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("corpus/**/*.md"))]


@cache
def program():
    return typer.main.get_command(cli)


def options_of(command):
    options = {"--help": None}
    for parameter in command.params:
        names = (*parameter.opts, *parameter.secondary_opts)
        options |= {name: parameter for name in names if name.startswith("-")}
    return options


def is_placeholder(word):
    return word.isupper() or "…" in word


def takes_first(command, word):
    names = [each.name for each in command.params if each.param_type_name == "argument"]
    if not names:
        return False
    kind = get_type_hints(command.callback)[names[0]]
    return get_origin(kind) is not Literal or word in get_args(kind)


def faults_in(mention):
    """Follow a mention's words through the commands. It may leave out what they require."""
    command, words, is_first_argument = program(), iter(shlex.split(mention)[1:]), True
    for word in words:
        if word == "--":
            return
        if re.match(r"--?[a-zA-Z]", word):
            flag, has_value, _ = word.partition("=")
            if flag not in (options := options_of(command)):
                yield f"`{mention}` has no {flag}"
            elif options[flag] and not options[flag].is_flag and not has_value:
                next(words, None)
        elif hasattr(command, "get_command"):
            if is_placeholder(word):
                return
            if not (command := command.get_command(None, word)):
                yield f"`{mention}` has no command {word}"
                return
        elif is_first_argument:
            is_first_argument = False
            if not (is_placeholder(word) or takes_first(command, word)):
                yield f"`{mention}` doesn't take {word}"


def spans_of(page):
    return [span.replace("\\|", "|") for span in re.findall(r"`([^`\n]+)`", prose_of(page))]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_command_in_the_prose_is_real_and_so_are_its_flags(page):
    mentions = [span for span in spans_of(page) if span.startswith("coder ")]
    assert [fault for mention in mentions for fault in faults_in(mention)] == []


@pytest.mark.parametrize(
    "mention",
    ["coder agree", "coder round shut", "coder --as ben check --fast", "coder export nothing"],
)
def test_a_wrong_mention_is_noticed(mention):
    assert list(faults_in(mention))


def test_a_flag_that_stands_alone_in_the_prose_is_some_commands():
    commands = [program(), *(program().get_command(None, name) for name in COMMANDS)]
    commands += [sub for group in commands[1:] for sub in getattr(group, "commands", {}).values()]
    flags = {flag for command in commands for flag in options_of(command)}
    unknown = [
        (name_of(page), flag[0])
        for page in PAGES
        if page.name != "performance.md"  # Its flags are the benchmarks'.
        for span in spans_of(page)
        if (flag := re.match(r"--[a-z][\w-]*", span)) and flag[0] not in flags
    ]
    assert unknown == []


def anchors_of(page):
    """The anchors that GitHub gives to headings."""
    anchors = []
    for heading in re.findall(r"^#+ (.*)", prose_of(page), re.M):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        anchors.append(re.sub(r"[^\w\- ]", "", words).replace(" ", "-"))
    return {f"{name}-{n}" if n else name for name in anchors for n in range(anchors.count(name))}


@pytest.mark.parametrize("page", WITH_LINKS, ids=name_of)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]+`", "", prose_of(page))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", prose):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []
