import re

import pytest
import typer

from coder.cli import cli
from scripts.reference import reference


@pytest.fixture
def shown(coder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    return coder("--help")


def stages_in(shown):
    sections = dict(re.findall(r"^(\w[\w ]+):\n((?:  .*\n)+)", shown, re.M))
    del sections["Options"]
    return {stage: lines.splitlines() for stage, lines in sections.items()}


def test_every_command_is_in_one_stage_with_a_whole_sentence_on_one_line(shown):
    stages = stages_in(shown)
    lines = [line for stage in stages.values() for line in stage]
    commands = typer.main.get_command(cli).list_commands(None)
    assert sorted(line.split()[0] for line in lines) == sorted(commands)
    assert all(re.fullmatch(r"  [a-z]+ +[A-Z].*\w\.", line) and len(line) < 80 for line in lines)
    assert stages["Start"][0].split()[0] == "demo"
    assert "backup" in [line.split()[0] for line in stages["Keep safe"]]


def test_the_last_line_says_where_to_begin(shown):
    assert "coder demo" in shown.strip().splitlines()[-1]


def test_the_reference_has_the_same_stages_and_commands_in_the_same_order(shown):
    expected = [
        heading
        for stage, lines in stages_in(shown).items()
        for heading in (f"## {stage}", *(f"### coder {line.split()[0]}" for line in lines))
    ]
    headings = re.findall(r"^(?:## .*|### coder \w+)$", reference(), re.M)
    assert headings == ["## Commands", *expected, "## Keys"]
