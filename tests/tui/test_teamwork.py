import re

import pytest

from coder.tui.actions import TABS


def consensus(study):
    rows = (row for row in study.exported("codings") if row["coder_kind"] == "consensus")
    return [
        (row["document"], row["code"], row["quote"] or row["value"], row["status"]) for row in rows
    ]


@pytest.mark.slow
async def test_from_handouts_through_merge_and_reconciliation_to_the_paragraph(stocked, app):
    async with app(stocked, "lead") as lead:
        await lead.press(
            "f6 a",
            "pilot",
            "tab",
            "ana, ben",
            "tab",
            "1",
            "tab tab tab",
            "id:mei",
            "tab tab right enter",
        )
        await lead.press("h enter h down enter")
    for who, keys in {"ana": "j 1 j 3 j 4 o 1 enter", "ben": "4 j 1 j 1 o 3 enter"}.items():
        async with app(stocked.at(stocked.folder / "exports" / f"pilot-{who}"), "") as coder:
            assert f"{who} · pilot · blind" in coder.screen
            await coder.press(keys)
            assert "send this folder back" in coder.notices
    stocked("merge", stocked.folder / "exports" / "pilot-ana", "--yes")
    async with app(stocked, "lead") as lead:
        await lead.press("f6 g", "exports/pilot-ben", "enter y x y f4")
        before = stocked.json("agreement")
        assert before["codes"]["mentorship"]["cohen_kappa"]["value"] == pytest.approx(0.5)
        await lead.press("enter")
        assert re.search("1 ana: absent.*2 ben: present", lead.screen)
        assert "Someone wiser guides her." in lead.screen
        await lead.press("1 r enter escape")
        assert consensus(stocked) == [("mei", "mentorship", "An old painter taught her.", "open")]
        await lead.press("end enter")
        await lead.press("{ { X j n b e", "auto", "enter")
        await lead.press("escape M")
        assert "The texts were coded by 2 people" in lead.screen
    assert consensus(stocked) == [
        ("mei", "mentorship", "An old painter taught her.", "finished"),
        ("mei", "receives help", "Helping hands carried", "finished"),
        ("mei", "autonomous", "She won.", "finished"),
        ("mei", "orientation", "autonomous", "finished"),
    ]
    assert lead.sql("SELECT exclude FROM code WHERE id = 1") == [
        ("Passages such as “Helping hands carried the scroll.”",)
    ]
    assert stocked.json("agreement") == before
    paragraph = stocked("agreement", "--methods", "markdown")
    assert paragraph == (stocked.folder / "exports" / "methods.md").read_text("utf-8")
    for claim in (
        "2 people (ana and ben)",
        "The pilot round “pilot”",
        "hid from each person the others' codings",
        "No automatic suggestions were shown",
        "each sentence (4 sentences)",
        "5 disagreements, 5 were settled one by one, as recorded by lead",
        "| mentorship | sentence | 4 | 0.50 |",
    ):
        assert claim in paragraph
    assert "blind to" not in paragraph
    assert "revised" not in paragraph


def test_the_paragraph_claims_nothing_that_is_not_on_record(stocked):
    stocked("round", "new", "r_1", "--coders", "ana,b&b")
    stocked.add_codings(
        [f"mei,{who},50%_{{x}},r_1" for who in ("ana", "b&b")], "document,coder,code,round"
    )
    stocked("--as", "ana", "round", "unblind", "r_1", "--reason", "curious")
    latex = stocked("agreement", "--methods", "latex")
    assert "hid from" not in latex
    for claim in (
        "2 of the people's 2 readings were imported",
        "curious",
        "was revised",
        r"b\&b",
        r"50\%\_\{x\} &",
    ):
        assert claim in latex


@pytest.mark.parametrize("mask", [False, True])
async def test_no_screen_shows_a_blind_coder_what_the_round_hides(stocked, app, mask):
    columns = "document,coder,code,start,end,memo,round"
    stocked("round", "new", "one", "--coders", "ana,ben", "--where", "id=mei", *["--mask"] * mask)
    stocked.add_codings(
        ["mei,ben,mentorship,0,3,secret,one", "tom,ben,mentorship,0,3,secret,main"], columns
    )
    hidden = [
        "secret",
        "female",
        "Chinese",
        "mei",
        "Tom",
        "Write me",
        "cue ",
        *["Mei", "She", " her."] * mask,
    ]
    async with app(stocked) as ana:
        await ana.press("j 1 m", "mine", "escape")
        assert ana.codings("memo")[1] == ("mentorship", "An old painter taught her.", "mine")
        for keys in (
            *("I", "G", "n", "S", "escape X", "Q", "w", "g", "escape T", "escape B", "escape W"),
            *("escape E enter enter", "f2", "i", "e", "s", "/ o r tab tab", "enter", "escape f3"),
            *("s", "enter", "escape f4", "enter", "f5", "f6 home", "enter"),
        ):
            await ana.press(keys)
            shown = ana.screen.replace("guides her.", "")
            assert not [word for word in hidden if word in shown], keys
        assert not list((stocked.folder / "exports").iterdir())
        await ana.press("end L", "deadline", "enter f2")
        assert "female" in ana.screen
        await ana.press("T")
        assert "lift the blinding of one: deadline" in ana.screen


async def test_an_open_app_follows_what_others_do(stocked, app):
    async with app(stocked) as ana:
        stocked("round", "new", "one", "--coders", "ana,ben")
        await ana.press(f"f{TABS.index('rounds') + 1}")
        assert "ana · one · blind" in ana.screen
        stocked.add_codings(
            [f"{name},ben,,one" for name in ("mei", "tom", "list-1", "list-2")],
            "document,coder,code,round",
        )
        ana.app.screen._poll()
        await ana.settle()
        assert "ben: 4 of 4 finished" in ana.screen


async def test_disagreements_with_a_model_can_be_read_but_not_settled(stocked, app):
    stocked("autocode", "--with", "cues")
    async with app(stocked, size=(80, 24)) as ana:
        await ana.press("1 enter f4")
        await ana.press("enter")
        assert "2 cues (model): absent" in ana.screen
        await ana.press("2")
        assert "between people" in ana.notices
    assert consensus(stocked) == []


@pytest.mark.slow
async def test_the_agreement_screen_switches_coders_and_rounds(stocked, app):
    lines = ["mei,ana,mentorship,0,3,main", "mei,ben,autonomous,0,3,main", "mei,chi,,,,main"]
    lines += [f"tom,{who},communal,0,3,later" for who in ("ana", "ben")]
    stocked.add_codings(lines, "document,coder,code,start,end,round")
    stocked("autocode", "--with", "cues")
    async with app(stocked) as ana:
        await ana.press("tab tab tab tab shift+tab")
        assert "later · ana and ben" in ana.screen
        await ana.press("end enter")
        await ana.press("c escape r", "main", "enter")
        assert consensus(stocked) == [("tom", "communal", "Tom", "finished")]
        await ana.press("P")
        assert re.search(r"mentorship +autonomous +1", ana.screen)
        for keys, heading in (
            ("escape p", "ana and chi"),
            ("p p", "ana, ben and chi"),
            ("m p p", "ana and cues (model)"),
        ):
            await ana.press(keys)
            assert f"main · {heading} ·" in ana.screen
        await ana.press("f6 j enter enter")
        assert "ana · later" in ana.screen
        assert ana.sql("SELECT count(*) FROM action WHERE label = 'finish a reading'") == [(1,)]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("f4", "ana and ben"),
        ("f4 enter", "1 ana: present"),
        ("f5", "Its prompts"),
        ("f7", "1 themes"),
        ("f3 c", "mentorship"),
    ],
)
async def test_a_blind_round_closes_a_screen_that_is_already_open(stocked, app, keys, shown):
    stocked.add_codings(
        ["mei,ana,mentorship,0,3", "mei,ben,autonomous,0,3", "tom,ana,communal,0,3"]
    )
    async with app(stocked) as ana:
        for key in keys.split():
            await ana.press(key)
        assert shown in ana.screen
        stocked("round", "new", "one", "--coders", "ana,ben", "--reuse")
        for key in ("j", "g", "p", "enter"):
            await ana.press(key)
            assert "closed to ana during the blind round one" in ana.screen
            assert shown not in ana.screen
        stocked("--as", "ana", "round", "unblind", "one", "--reason", "curious")
        await ana.press("k")
        assert shown in ana.screen


async def test_work_that_is_refused_at_once_leaves_no_notice_that_it_is_going(stocked, app):
    stocked("round", "new", "one", "--coders", "ana,ben")
    async with app(stocked) as ana:
        await ana.press("E enter enter j k j k")
        assert "closed to ana" in ana.notices
        assert "…" not in ana.notices


async def test_decisions_that_findings_cannot_use_yet_are_told_and_can_be_completed(stocked, app):
    async with app(stocked, "ana") as ana:
        await ana.press("1 o 1 enter")
    async with app(stocked, "ben") as ben:
        await ben.press("enter")
    async with app(stocked, size=(80, 24)) as ana:
        await ana.press("f4")
        await ana.press("enter")
        await ana.press("2")
        assert "Still to settle: 1 other disagreement" in ana.screen
        assert (
            "decisions on 1 document are not used" in stocked.run("export", "matrix", "--final").err
        )
        await ana.press("escape")
        await ana.press("j j j j enter")  # Only Ana rated the orientation.
        await ana.press("1")
        assert "Still to settle" not in ana.screen
    assert "are not used" not in stocked.run("export", "matrix", "--final").err
    (final,) = stocked.exported("matrix", "--final")
    assert (final["mentorship"], final["orientation"]) == (0, "communal")


async def test_a_blind_coder_is_told_of_the_ratings_and_not_of_suggestions(stocked, app):
    stocked("round", "new", "first", "--coders", "ana,ben")
    async with app(stocked, size=(80, 24)) as ana:
        assert "To rate the whole text, press o and s." in ana.screen
        assert "D gives its rules." in ana.screen
        assert "is a suggestion" not in ana.screen
