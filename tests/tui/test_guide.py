"""The demo leads a newcomer, and no other study does."""

from pathlib import Path

import pytest

from coder.study.coding.link_view import LinkView
from coder.study.coding.tour import declare_demo
from coder.tui.served.app import ServedApp
from tests.support.driver import driving

SMALL = (80, 24)


@pytest.fixture
def demo(sample):
    declare_demo(sample.folder)
    return sample


def guide(ui):
    """The line above the footer, which must hold all of the guide."""
    said = ui.screen.splitlines()[-2].strip()
    return said.removesuffix("ctrl+g hides") if said[1:3] == "/5" and "hides" in said else ""


async def test_the_demo_leads_from_the_first_tag_to_the_first_finding(demo, app):
    before = planned_shares(demo)
    async with app(demo, size=SMALL) as ana:
        assert guide(ana).startswith("1/5")
        assert "No need to save" not in ana.screen
        await ana.press("f4")
        assert "F1 goes back" in guide(ana)
        await ana.press("f1 1")
        assert "5 more stories" in guide(ana)
        await ana.press("u")
        assert guide(ana).startswith("1/5")
        await ana.press("1 enter enter")
        ana.app.view.keep_place()
    async with app(demo, size=SMALL) as ana:
        assert "3 more stories" in guide(ana)
        await ana.press("enter enter enter")
        assert "F4 shows your kappa" in guide(ana)
        await ana.press("f4")
        assert "ana and model-reader (model) · by sentence · 5 documents" in ana.screen
        assert "F7" in guide(ana)
    async with app(demo, size=SMALL) as ana:
        assert "F7" in guide(ana)
        await ana.press("f7")
        assert "`coder init`" in guide(ana)
        assert "Plan 2 (origins)" in ana.screen
        assert "Planned" in ana.screen
        assert "Model-labelled, as read by model-reader · m shows your own" in ana.screen
        assert "kappa 0.88" in ana.screen  # The two readers', and not that of her practice.
        await ana.press("m")
        assert "as read by ana" in ana.screen
        assert "far more" in " ".join(ana.screen.split())
        await ana.press("m")
        assert "Plan 2 (origins)" in ana.screen
        await ana.press("f1")
        assert not guide(ana)
    assert planned_shares(demo) == before
    demo("report", "--where", "kind=story", "--by", "gender", "-o", "report.html")
    said = Path("report.html").read_text("utf-8")
    assert said.index("Between reader-a") < said.index("a pilot that feeds no findings")


def planned_shares(demo):
    codes = demo.json("compare", "--planned")["plan"][0]["result"]["codes"]
    return [group["share"] for code in codes.values() for group in code["groups"].values()]


async def test_the_demo_opens_on_stories_in_mixed_conditions_until_she_clears_that(demo, app):
    texts = {text["id"]: text for text in demo.exported("texts")}
    async with app(demo, size=SMALL) as ana:
        stories = sum(text["kind"] == "story" for text in texts.values())
        assert f"1 of {stories} · only kind:story (A: all)" in ana.screen
        await ana.press("enter enter enter enter")
        read = [
            texts[name]
            for (name,) in ana.sql(
                "SELECT document.name FROM reading JOIN document ON document.id = document_id"
                " JOIN coder ON coder.id = coder_id WHERE coder.name = 'ana'"
            )
        ]
        assert sorted(text["gender"] for text in read) == ["female", "female", "male", "male"]
        assert len({text.get("origin") for text in read}) >= 3
        await ana.press("A")
        ana.app.view.keep_place()
    async with app(demo, size=SMALL) as ana:
        assert f"of {len(texts)} " in ana.screen


async def test_the_guide_stays_hidden_for_her_alone_until_she_asks_for_it(demo, app):
    async with app(demo) as ana:
        await ana.press("ctrl+g")
        assert not guide(ana)
    async with app(demo, who="ben") as ben:
        assert guide(ben)
    async with app(demo) as ana:
        assert not guide(ana)
        assert "No need to save" not in ana.screen
        await ana.press("ctrl+g")
        assert guide(ana)
    (demo.folder / ".guide.json").write_text('{"a": 1')
    async with app(demo) as ana:
        assert guide(ana)


async def test_a_study_is_the_demo_only_if_it_says_so(coder, sample, app):
    coder.at(".")("demo", "mine")
    async with app(coder.at("mine")) as ana:
        assert guide(ana)
    older = sample.at(sample.folder.rename(Path("coder-demo").resolve()))
    coder.at(".")("demo")
    async with app(older) as ana:
        assert not guide(ana)
        assert "No need to save" in ana.screen
        assert ana.sql("SELECT name FROM round") == [("main",)]
        await ana.press("ctrl+g")
        assert "No need to save" not in ana.screen


async def test_neither_a_blind_round_nor_a_link_has_the_guide(demo, app):
    async with app(demo) as ana:
        assert guide(ana)
    with demo.open("ana") as study:
        served = ServedApp(LinkView(study, study.rounds.named("practice").uuid))
        async with driving(served, size=(120, 40)) as ana:
            await ana.press("escape 1")
            assert "ctrl+g" not in ana.screen
            assert "No need to save" not in ana.screen
    demo("round", "new", "first", "--coders", "ana,ben", "--size", "4", "--where", "kind=story")
    async with app(demo) as ana:
        assert "blind" in ana.screen.splitlines()[0]
        assert not guide(ana)


@pytest.mark.parametrize("width", [80, 100, 120, 160])
async def test_a_planned_p_never_shows_without_its_adjustment(demo, app, width):
    """The sample's Americans have fewer mythic pasts at p 0.007, which is 0.059 once adjusted."""
    async with app(demo, size=(width, 45)) as ana:
        await ana.press("f7")
        (row,) = [row for row in ana.screen.splitlines() if "-30 (-47 to -10)" in row]
        assert "6/40" in row
        assert "0.059" in row
        await ana.press("n")
        assert "Plan 1 (girls and boys)" in ana.screen
