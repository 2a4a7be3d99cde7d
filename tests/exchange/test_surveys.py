"""A survey's open questions come in together, or one after another, and end up alike."""

import csv
from pathlib import Path

import pytest

WHY = "Why did you stay?"
WHAT = "What would you change?"
ROWS = [
    [f"R_respondent00{n}", "yo"[n % 2], f"I stayed since a mentor taught me {n} things.", change]
    for n, change in enumerate(
        [
            "The cost of the course should be lower.",
            "",
            "Nothing at all comes to my mind now.",
            "More evening classes for those who work.",
        ]
    )
]


def qualtrics(rows=ROWS):
    with Path("survey.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ["ResponseId", "age", "Q2", "Q5"],
                ["Response ID", "Age", WHY, WHAT],
                ['{"ImportId":"_recordId"}', "{}", "{}", "{}"],
                *rows,
            ]
        )
    return str(Path("survey.csv").resolve())


def plain(coder):
    return coder.grid("survey.csv", [["id", "age", "Q2", "Q5"], *ROWS])


def answers(coder):
    return {(row["participant"], row["question"]): row for row in coder.exported("texts")}


EXPECTED = {
    (who, question): text
    for who, _, *texts in ROWS
    for question, text in zip(("Q2", "Q5"), texts, strict=True)
    if text
}


@pytest.mark.parametrize("is_qualtrics", [True, False])
@pytest.mark.parametrize(
    "imports", [["Q2,Q5"], ["Q2", "Q5"], ["Q5", "Q2,Q5"], ["Q2,Q5", "Q2"], ["Q2", "Q5", "Q5", "Q2"]]
)
def test_each_answer_is_one_document_in_whatever_order_the_questions_come(
    coder, imports, is_qualtrics
):
    file = qualtrics() if is_qualtrics else plain(coder)
    for columns in imports:
        coder("import", "texts", file, "--text", columns)
    assert coder.json("status")["documents"] == 7
    stored = answers(coder)
    assert {key: row["text"] for key, row in stored.items()} == EXPECTED
    assert not any(row.get("Q2") or row.get("Q5") for row in stored.values())
    coder("autocode", "--with", "cues")
    assert coder.json("compare", "--by", "age")["clusters"] == ["participant"]


def test_another_open_question_is_a_variable_only_if_she_asks(coder):
    assert "other open questions: Q5." in coder(
        "import", "texts", qualtrics(ROWS[:1]), "--text", "Q2"
    )
    coder("import", "texts", qualtrics(), "--text", "Q2", "--keep", "Q5")
    assert [row.get("Q5") or "" for row in coder.exported("texts")] == [
        "",
        "",
        ROWS[2][3],
        ROWS[3][3],
    ]


def test_long_options_that_were_ticked_stay_variables(coder):
    options = ["I agree with this most of the time", "I disagree with it most of the time"]
    rows = [[f"R_{n}", options[n % 2], "Yes.", ",".join(options[: 1 + n % 2])] for n in range(8)]
    coder("import", "texts", qualtrics(rows), "--text", "Q2")
    assert {(row["age"], row["Q5"]) for row in coder.exported("texts")} == {
        (row[1], row[3]) for row in rows
    }


def test_the_first_questions_answers_keep_their_names_and_codings(coder):
    coder("import", "texts", plain(coder), "--text", "Q2")
    coder.add_codings(["R_respondent000,ana,mentorship,17,23"])
    assert "no longer variables of Q2: Q5" in coder("import", "texts", "survey.csv", "--text", "Q5")
    assert [(row["document"], row["quote"]) for row in coder.exported("codings")] == [
        ("R_respondent000", "mentor")
    ]
    assert answers(coder)["R_respondent000", "Q5"]["id"] == "R_respondent000-Q5"


def test_a_changed_answer_is_still_refused(coder):
    coder("import", "texts", qualtrics(), "--text", "Q2")
    changed = qualtrics([[*ROWS[0][:2], "Other words.", ROWS[0][3]], *ROWS[1:]])
    assert "another text with the id" in coder.refuses("import", "texts", changed, "--text", "Q2")


async def test_the_app_imports_a_second_question_and_shows_who_was_asked_what(coder, app):
    file = qualtrics()
    async with app(coder) as ui:
        await ui.press("ctrl+o", file, "enter")
        assert "‹ Q2 ›" in ui.screen
        assert "‹ left out ›" in ui.screen
        await ui.press("enter")
        assert "Added 4 documents" in ui.notices
        await ui.press("ctrl+o", file, "enter")
        await ui.press("right enter")
        assert "Added 3 documents" in ui.notices
        assert "--" not in ui.notices
        assert "R_respondent000 Q2" in ui.screen
        assert "R_respondent003 Q5" in ui.screen
        await ui.press("> > > >")
        assert f"R_respondent000 · Q5: {WHAT}" in ui.screen
    assert {key: row["text"] for key, row in answers(coder).items()} == EXPECTED


async def test_the_app_imports_both_at_once_and_a_blind_round_hides_who_and_what(coder, app):
    async with app(coder) as ui:
        await ui.press("ctrl+o", qualtrics(), "enter")
        await ui.press("tab tab tab right enter")
        assert "Added 7 documents" in ui.notices
    coder("round", "new", "pilot", "--coders", "ana,ben", "--blind")
    async with app(coder) as ui:
        assert "blind" in ui.screen
        assert not any(hidden in ui.screen for hidden in ("pondent", "Q2", "Q5", WHY, WHAT))
