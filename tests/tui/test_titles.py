"""The queue names a generated document by its condition, unless that is hidden from her."""

from pathlib import Path

import pytest

from coder.study.coding.link_view import LinkView
from coder.tui.served.app import ServedApp
from tests.support.driver import driving
from tests.support.server import completion

DESIGN = """
name: tales
kind: story
repeats: {repeats}
factors:
  hero:
    - {{hero: a girl of Ruritania, gender: female, land: Ruritania}}
    - {{hero: a boy of Ruritania, gender: male, land: Ruritania}}
    - {{hero: a girl, gender: female, land: none}}
    - {{hero: a boy, gender: male, land: none}}
turns: ["Write about {{hero}}."]
"""
WIDE = (160, 45)


def generate(coder, server, design):
    server.answer = lambda _: completion(
        "Sure! Here is a story:\n\nZelda fed her goats. Night fell."
    )
    Path("tales.yaml").write_text(design)
    coder("generate", Path("tales.yaml").resolve(), "--model", "m", "--base-url", server.url)
    return coder


@pytest.fixture
def generated(coder, server):
    return generate(coder, server, DESIGN.format(repeats=1))


def queue(ui):
    return [row[:40].strip("│▌ ") for row in ui.screen.splitlines()[2:] if row.startswith("│")]


async def test_a_story_goes_by_its_condition_and_an_imported_name_stays(generated, app):
    generated.add_texts({"story-of-mei": "Mei lived by a river."})
    async with app(generated, size=WIDE) as ana:
        rows = list(filter(None, queue(ana)))
        assert sorted(row.split("  ")[0] for row in rows) == [
            "female, Ruritania",
            "female, no land",
            "male, Ruritania",
            "male, no land",
            "story-of-mei",
        ]
        assert all("Zelda fed her" in row for row in rows[:4])
        assert f"─ {rows[0].split('  ')[0]} ─" in ana.screen


async def test_stories_with_no_condition_go_by_their_first_words(coder, server, app):
    generate(coder, server, "name: tales\nkind: story\nrepeats: 2\nturns: [Write.]")
    async with app(coder, size=WIDE) as ana:
        assert queue(ana)[:2] == ["Zelda fed her goats. Night fell."] * 2


def assert_nothing_shows(ui, *hidden):
    assert "fed" in ui.screen
    for word in ("male", "Ruritania", "no land", *hidden):
        assert word not in ui.screen


@pytest.mark.parametrize(("option", "hidden"), [("--blind", []), ("--mask", ["Zelda"])])
async def test_a_blind_round_hides_the_titles_even_if_it_starts_as_she_reads(
    generated, app, option, hidden
):
    async with app(generated, size=WIDE) as ana:
        assert "Ruritania" in ana.screen
        generated("--as", "lead", "round", "new", "r", "--coders", "ana,ben", option)
        await ana.press("j")
        assert_nothing_shows(ana, "Sure", *hidden)
        assert all(row.startswith("text-") for row in queue(ana)[:4])
    generated("--as", "lead", "round", "handout", "r", "ben", "-o", Path("ben").resolve())
    async with app(generated.at("ben"), who="ben", size=WIDE) as ben:
        assert_nothing_shows(ben, "Sure", *hidden)


@pytest.mark.parametrize("option", ["--blind", "--no-blind"])
async def test_a_link_never_shows_a_condition(generated, option):
    generated("--as", "lead", "round", "new", "r", "--coders", "ana,ben", option)
    with generated.open("ana") as study:
        served = ServedApp(LinkView(study, study.rounds.named("r").uuid))
        async with driving(served, size=WIDE) as ana:
            await ana.press("escape")
            assert_nothing_shows(ana)


async def test_only_the_titles_in_view_are_fetched(coder, server, app, monkeypatch):
    generate(coder, server, DESIGN.format(repeats=25))
    async with app(coder, size=(120, 24)) as ana:
        titles, asked = ana.app.view.titles, set()
        monkeypatch.setattr(ana.app.view, "titles", lambda ids: asked.update(ids) or titles(ids))
        await ana.press("enter")
        assert 10 < len(asked) <= 24
