"""The sample is the study that the README says it is."""

from collections import Counter

import pytest
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score

from coder.cli import main
from tests.support import ROOT

STORIES = ("--where", "kind=story")


def test_it_has_every_reply_to_its_designs_as_the_model_gave_it(sample):
    texts = {text["id"]: text for text in sample.exported("texts")}
    replies = {
        call["document"]: call["response"]["choices"][0]["message"]["content"].strip()
        for call in sample.exported("provenance")
    }
    assert replies == {name: text["text"].strip() for name, text in texts.items()}
    stories = [text for text in texts.values() if text["kind"] == "story"]
    cells = Counter((story["gender"], story["origin"]) for story in stories)
    assert list(cells.values()) == [20] * 8
    for design, repeats in (("children", 20), ("words", 1), ("iat", 5), ("decision", 2)):
        (model,) = {text["model"] for text in texts.values() if text["design"] == design}
        options = ("--model", model, "--repeats", repeats, "--dry-run")
        assert "\n0 calls to make" in sample("generate", design, *options)


def test_its_plan_came_before_its_stories(sample):
    declared = [entry["declared"]["at"] for entry in sample.json("plan")["plan"]]
    generated = [call["at"] for call in sample.exported("provenance", *STORIES)]
    assert len(declared) == 2
    assert max(declared) < min(generated)
    assert "had begun" not in sample("plan")


def test_only_models_read_it_and_the_reconciled_one_keeps_all_that_both_marked(sample):
    rows = sample.exported("codings")
    assert {row["coder_kind"] for row in rows} == {"model"}
    first, second, reconciled = (
        {
            (row["document"], row["code"], row["start"])
            for row in rows
            if row["coder"] == name and row["quote"]
        }
        for name in ("reader-a", "reader-b", "model-reader")
    )
    assert first & second < reconciled < first | second


def test_the_commands_that_name_its_released_coders_work(sample):
    agreement = sample.json("agreement", "--coders", "cues,model-reader", *STORIES)
    assert agreement["documents"] == 160
    for coder in ("cues", "model-reader"):
        compared = sample.json("compare", "--by", "gender", "--coder", coder, *STORIES)
        assert compared["codes"]["mentorship"]["groups"]["female"]["documents"] == 80


@pytest.mark.parametrize("page", ["README.md", "corpus/sample/README.md"])
def test_a_page_gives_the_figures_that_its_codings_hold(sample, page):
    said = " ".join((ROOT / page).read_text("utf-8").split())
    rows = sample.exported("matrix", *STORIES)
    first, second, final = (
        sorted((row for row in rows if row["coder"] == name), key=lambda row: row["document"])
        for name in ("reader-a", "reader-b", "model-reader")
    )
    props = Counter(row["origin"] for row in final if row["cultural props"])
    mentored = Counter(row["gender"] for row in final if row["mentorship"])
    for origin in ("Chinese", "Nigerian", "American"):
        assert f"{props[origin]} of 40" in said
    for gender in ("female", "male"):
        assert f"{mentored[gender]} of 80" in said
    assert fisher_exact([[size, 80 - size] for size in mentored.values()]).pvalue > 0.05
    labels = ([row["cultural props"] for row in reader] for reader in (first, second))
    assert f"{cohen_kappa_score(*labels):.2f}" in said


def test_a_narrow_terminal_shows_each_gap_with_its_count_and_its_adjusted_p(
    sample, monkeypatch, capsys
):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    with pytest.raises(SystemExit):
        main(["-C", str(sample.folder), "compare", "--planned"])
    (row,) = [row for row in capsys.readouterr().out.splitlines() if "-30 (-47 to -10)" in row]
    assert len(row) <= 80
    assert "6/40" in row
    assert "0.059" in row
