"""Whose reading of a document the findings rest on."""

from collections import Counter
from pathlib import Path

import pytest

from coder.study.coding import vocabulary
from coder.study.coding.coder_view import CoderView
from coder.study.coding.verdicts import Verdict, rule
from tests.support import old_study
from tests.support.team import Team


def test_a_model_that_read_only_for_a_child_has_not_read_for_its_parent(sample):
    sample("autocode", "--with", "cues", "--code", "receives help", "--name", "child")
    demo = Team(sample)
    assert Counter(demo.column("communal", "--coder", "child").values()) == {None: 281}
    assert demo.counts("communal", "--coder", "child") == (0, 0)
    assert set(demo.column("receives help", "--coder", "child").values()) == {0, 1}


def test_running_the_demos_cues_for_a_child_leaves_matrix_and_compare_agreed_on_its_parent(sample):
    demo = Team(sample)
    before = Counter(demo.column("communal", "--coder", "cues").values())
    sample("autocode", "--with", "cues", "--code", "receives help")
    rows = sample.exported("matrix", "--coder", "cues")
    assert Counter(row.get("communal") for row in rows) == before + Counter({None: 61})
    counted = [row for row in rows if row.get("gender") and row["reply_status"] == "complete"]
    labels = Counter(row.get("communal") for row in counted)
    assert demo.counts("communal", "--coder", "cues") == (labels[1], labels[0] + labels[1])


def test_the_demos_final_export_has_the_models_rows_and_says_what_it_left_out(sample):
    notes = sample.run("export", "matrix", "--final", "-o", "final.csv").err
    assert "model-labelled" in notes
    assert "61 documents with no finished reading" in notes
    rows = sample.exported("matrix", "--final")
    assert Counter(row["coder_kind"] for row in rows) == {"model": 220}


def test_copies_that_disagree_give_the_same_findings_whichever_is_merged_first(team):
    for who, tags in (("zoe", ["mentorship"]), ("ben", [])):
        copy = team.copy(who)
        for document in ("mei", "tom"):
            copy.read(who, document, *tags)
    results = []
    for order in (["zoe", "ben"], ["ben", "zoe"]):
        merged = team.copy("-".join(order))
        for source in order:
            merged.command("merge", source, "--yes")
        results.append((merged.column("mentorship", "--final"), merged.counts("mentorship")))
    assert results[0] == results[1]
    assert results[0][1] in [(2, 2), (0, 2)]


def test_a_study_stored_by_0_2_0_keeps_its_order_of_coders(coder):
    """Zoe joined it before ana."""
    assert "zoe, ana" in coder.at(old_study("0002/worked", "worked"))("round", "order", "main")


def test_the_order_of_a_round_says_whose_reading_is_final_and_can_be_undone(team):
    team.read("ana", "mei", "mentorship")
    team.read("ana", "tom", "mentorship")
    team.read("ben", "mei")
    assert "ben, ana" in team.command("--as", "ana", "round", "order", "main", "--coders", "ben")
    assert team.column("mentorship", "--final") == {"mei ben": 0, "tom ana": 1}
    team.undo()
    assert team.column("mentorship", "--final") == {"mei ana": 1, "tom ana": 1}


@pytest.fixture
def reconciled(team):
    for who in ("ana", "ben"):
        team.read(who, "list-1", "mentorship")
    team.reconcile()
    assert is_settled(team)
    return team


def is_settled(team):
    return team.column("status")["list-1 consensus"] == "finished"


def test_quotes_do_not_repeat_after_reconciling(reconciled):
    reconciled.command("export", "quotes", "-o", "quotes.md")
    assert Path("quotes.md").read_text("utf-8").count("Kind") == 1


def test_tagging_a_word_in_every_list_reopens_a_consensus(reconciled):
    with reconciled.command.open("ben") as study:
        view = CoderView(study)
        brave = vocabulary.vocabulary(view)[0]
        vocabulary.toggle_everywhere(view, brave, study.codebook.tree().named("autonomous"))
    assert not is_settled(reconciled)
    reconciled.undo("ben")
    assert is_settled(reconciled)


def test_an_import_into_a_reading_reopens_its_consensus(reconciled):
    reconciled.command.add_codings(["list-1,ben,autonomous,9,13"])
    assert not is_settled(reconciled)


def test_undoing_work_that_a_consensus_rests_on_reopens_it(team):
    for who in ("ana", "ben"):
        team.read(who, "list-1")
    team.read("ben", "list-1", "autonomous", finish=False)
    team.reconcile()
    assert is_settled(team)
    team.undo("ben")
    assert not is_settled(team)


def test_a_memo_or_a_ruling_on_an_answer_leaves_a_consensus_finished(reconciled):
    with reconciled.command.open("ben") as study:
        view, document = CoderView(study), study.documents.named("list-1")
        reading = view.reading(document.id)
        reading.write_memo(reading.taggings[0], "Unsure.")
        study.memos.write(view.coder, document, "Short.")
        rule(study, view.coder, document, "iat", ["refused"], Verdict("refused", "", "ben"))
    assert is_settled(reconciled)
