import pytest

from tests.tui.test_coding import row_with


async def test_a_bar_opens_its_quotes_and_a_word_its_contexts_to_code(coder, app):
    texts = {"f": "A dragon taught her. [/x] She flew.", "m": "He built a boat. He left."}
    rows = [
        {"id": f"{g}{n}", "text": text, "who": g} for g, text in texts.items() for n in range(6)
    ]
    coder("import", "texts", coder.table("texts.csv", rows))
    coder.add_codings(
        [f"{r['id']},ana," + ("mentorship,0,20" if r["who"] == "f" else ",,") for r in rows]
    )
    async with app(coder, size=(100, 30)) as ui:
        await ui.press("f7")
        assert "mentorship is in 0 of 6 documents (0%) where who is m" in ui.screen
        await ui.press("j enter")
        assert "mentorship · f · 6 quotes" in ui.screen
        await ui.press("escape 3")
        assert "DRAGON" in ui.screen
        await ui.press("2")
        await ui.press("enter")
        assert "“dragon” · f · 6 times" in ui.screen
        await ui.press("j 4")
        assert ("autonomous", "A dragon taught her.") in ui.codings()
        await ui.press("escape 5")
        assert "mentorship + autonomous" in ui.screen
        await ui.press("1 g", "kind", "enter")
        assert "nothing to compare" in ui.screen


async def test_scores_lead_to_their_answers(sample, app):
    async with app(sample) as ui:
        await ui.press("f7 4")
        assert "iat scores in the iat design" in ui.screen
        await ui.press("enter")
        assert "of 5 answers to settle" in ui.screen


async def test_gaps_are_shown_within_a_variable_and_with_length_held_equal(coder, app):
    cells = {("f", "x"): 18, ("m", "x"): 2, ("f", "y"): 10, ("m", "y"): 10}
    rows, lines = [], []
    for (who, land), mentored in cells.items():
        for n in range(20):
            name = f"{who}{land}{n}"
            rows.append({"id": name, "text": "A tale. " * (1 + n % 5), "who": who, "land": land})
            lines.append(f"{name},ana,{'mentorship' * (n < mentored)},,")
    coder("import", "texts", coder.table("texts.csv", rows))
    coder.add_codings(lines)
    async with app(coder) as ui:
        await ui.press("f7 g", "who", "enter")
        await ui.press("i", "land", "enter")
        assert "Themes by who within land" in ui.screen
        assert "The gap in mentorship differs by land" in " ".join(ui.screen.split())
        assert "-80 (" in ui.screen
        await ui.press("a", "length", "enter")
        assert "holding words equal" in ui.screen
        assert "raw gap" in ui.screen
        await ui.press("g", "land", "enter")
        assert "Themes by land, holding words equal" in ui.screen


@pytest.fixture
def tales(coder):
    """The cues find a mentor in 18 of 20 tales about `f`, and in 2 of 20 about `m`."""
    rows = [
        {
            "id": f"{who}{n}",
            "text": "They teach her." if n < mentored else "A day passed.",
            "who": who,
            "land": "xy"[n % 2],
        }
        for who, mentored in {"f": 18, "m": 2}.items()
        for n in range(20)
    ]
    coder("import", "texts", coder.table("texts.csv", rows))
    coder("plan", "--name", "dropped", "--by", "land", "--code", "autonomous")
    coder("plan", "--withdraw", "dropped", "--reason", "A slip.")
    coder("plan", "--name", "who", "--by", "who", "--baseline", "m", "--code", "mentorship")
    coder("plan", "--name", "lands", "--by", "land", "--code", "mentorship")
    coder("autocode", "--with", "cues")
    return coder


def prose(ui):
    return " ".join(ui.screen.split())


async def test_findings_open_on_the_first_standing_plan_and_a_key_steps_through_it(tales, app):
    async with app(tales, size=(80, 24)) as ui:
        await ui.press("f7")
        assert "Plan 2 (who) · Themes by who" in ui.screen
        assert "Planned: In model-labelled readings" in prose(ui)
        assert "18 of 20 documents (90%) where who is f" in prose(ui)
        assert "+80 (" in row_with(ui, "18/20")
        await ui.press("I")
        assert "adjusted over the whole plan: 2 tests" in prose(ui).replace(" │ │", "")
        await ui.press("escape n")
        assert "Plan 3 (lands) · Themes by land" in ui.screen
        await ui.press("n")
        assert "Plan 2 (who)" in ui.screen
        await ui.press("g", "land", "enter")
        assert "Plan 2 (who) ·" not in ui.screen
        await ui.press("P", "lands", "enter")
        assert "Plan 3 (lands) · Themes by land" in ui.screen


async def test_a_few_readings_by_people_name_the_key_that_shows_the_models(tales, app):
    tales.add_codings(["f0,ana,mentorship,,", "f1,ana,,,", "m0,ana,mentorship,,", "m5,ana,,,"])
    async with app(tales) as ui:
        await ui.press("f7")
        assert "Themes by who · 4 documents" in ui.screen
        assert "cues has read far more of these documents: m shows its readings" in prose(ui)
        await ui.press("m")
        assert "Model-labelled, as read by cues · m shows people's" in ui.screen
        assert "18/20" in ui.screen
        assert "far more" not in ui.screen
        await ui.press("m")
        assert "Themes by who · 4 documents" in ui.screen
    assert not tales.json("compare", "--by", "who")["model_labelled"]


async def test_a_plan_for_stories_leaves_word_lists_their_own_groups(sample, app):
    plan = "--by", "origin", "--baseline", "none", "--code", "mythic past", "--where", "kind=story"
    sample("plan", *plan)
    async with app(sample) as ui:
        await ui.press("f7 4")
        assert "iat scores in the iat design" in ui.screen
        await ui.press("1 / ctrl+u", "kind:words", "enter")
        assert "Themes by" in ui.screen
        assert "· exploratory ·" in ui.screen
