"""The whole study's methods say what its records show, and mark what they can't."""

import re
from pathlib import Path

import docx
from bs4 import BeautifulSoup

from coder.study.safety import erasing
from coder.version import __version__
from tests.support import old_study
from tests.support.hostile import HOSTILE, stock_with_markup
from tests.support.server import completion, failure


def methods(coder, *options):
    coder("export", "methods", "-o", "methods.md", *options)
    return Path("methods.md").read_text("utf-8")


def flow(text):
    rows = re.findall(r"^\| ([^|]+) \| ([+-]?\d+) \|$", text, re.M)
    return {label: int(size) for label, size in rows}


def test_they_tell_of_everything_that_was_done(whole):
    text = methods(whole)
    for said in [
        "with 4 repeats. It declared that replies with the same name are not independent.",
        "The model m2, which its server named m2-2024, gave 24 replies on 20",
        "Sampling used temperature 0.7",
        "remarks to the user (in 12)",
        "redacted in 1 document",
        "“Yusuf saw it early” (1)",
        "after coding had begun, its authors added luck; reworded autonomous.",
        "that 36 finished readings count for luck",  # 6 in the pilot, 28 in the round, 2 talks.
        "The pilot round “pilot” took a random sample of 6 from 47",
        "stratified by gender and model",
        "the software hid from each person the others' codings",
        "This was lifted for yusuf",
        "as recorded by Zofia Brandt, in a consensus",
        "The coder zb-helper was the language model judge.",
        "It had no swap test",
        "cues also read counterfactual twins",
        "clustered by document and name",
        "Plan 1 compared mentorship by gender",
        "It was declared before any document was generated",
        "It was withdrawn after",
        f"done in coder {__version__}.",
        "**[For the author to supply: who the coders are",
    ]:
        assert said in text
    assert "undone" not in text
    assert "prediction-powered" not in text
    assert "corrected by prediction-powered" in methods(
        whole, "--coder", "zb-helper", "--where", "kind=story"
    )

    compared = whole.json("compare", "--by", "gender")["codes"]["mentorship"]["groups"]
    female, male = (compared[gender]["documents"] for gender in ("female", "male"))
    assert f"| Stories, gender: female | 24 | 1 | 0 | {23 - female} | {female} |" in text
    assert f"| Stories, gender: male | 24 | 0 | 2 | {22 - male} | {male} |" in text
    assert flow(text)["Documents analysed for themes"] == female + male + 2


def test_the_flow_counts_trials_that_failed_and_adds_up(coder, server):
    Path("talk.yaml").write_text(
        "name: talk\nfactors: {who: [a, b, c, d]}\nturns: ['On {who}', Why]"
    )
    server.script = [*map(completion, "12345"), completion("6", "length"), failure(404)]
    endpoint = ("--base-url", server.url, "--concurrency", 1)
    coder.run("generate", "talk.yaml", "--model", "m", *endpoint)
    server.script = [failure(404)]
    coder.run("generate", "talk.yaml", "--model", "misspelt", *endpoint)
    coder.add_texts({"x": "One.", "y": "Two.", "z": "Three."})
    coder.add_codings(["x,ana,,,"])
    with coder.open() as study:
        erasing.purge(study, study.documents.get(1))
    assert flow(methods(coder, "--query", "-id:z")) == {
        "Trials given to models": 4,
        "Further turns in those trials": 4,
        "No reply on record: failed, not run or purged": -3,
        "Imported documents": 3,
        "Documents in the study": 8,
        "Outside this report's scope": -1,
        "Incomplete replies: cut off": -1,
        "Whole documents that count": 6,
        "Texts with no final reading": -5,
        "Documents analysed for themes": 1,
    }


def test_the_version_is_the_one_that_did_the_work_or_else_is_said_to_be_unknown(coder, monkeypatch):
    old = coder.at(old_study("0001", "old"))
    with monkeypatch.context() as patch:
        patch.setattr("coder.study.store.history.__version__", "0.2.9")
        old("codebook", "add", "later")
    text = methods(old)
    assert "whose version it did not record" in text
    assert re.search(r"1 action on \S+, done in coder 0.2.9", text)
    assert f"done in coder {__version__}" not in text
    assert "supply: the version of coder that did the earlier work" in text
    assert "For talk, trials that got no reply at all are not on record" in text
    paragraph = old("agreement", "--methods", "markdown")
    assert "in a version of coder that is not on record" in paragraph
    assert __version__ not in paragraph


def test_the_codebooks_changes_have_the_names_of_their_day(stocked):
    for change in (
        "add a",
        "add b",
        "rename a c",
        "merge b --into c",
        "delete characters --yes",
    ):
        stocked("codebook", *change.split())
    assert "a and b; renamed a as c; merged b into c; deleted characters." in methods(stocked)


def test_the_report_word_and_latex_have_them_and_outside_text_stays_text(coder):
    stock_with_markup(coder)
    coder("report", "-o", "r.html")
    page = BeautifulSoup(Path("r.html").read_text("utf-8"), "html.parser")
    marks = [mark.text for mark in page.select(".to-supply mark")]
    assert any("who the coders are" in mark for mark in marks)
    assert "From trials to analysed documents" in page.text

    coder("export", "methods")
    document = docx.Document(coder.folder / "exports" / "methods.docx")
    runs = [run for paragraph in document.paragraphs for run in paragraph.runs]
    assert [run.text for run in runs if run.font.highlight_color] == marks
    assert any(HOSTILE in run.text for run in runs)
    assert document.tables[0].rows[-1].cells[0].text == "Documents analysed for themes"

    coder("export", "methods", "-o", "m.tex")
    latex = Path("m.tex").read_text("utf-8")
    assert r"\subsection{Coding}" in latex
    assert not re.search(r"(?<!\\)[$#%]|[<>]", latex)


def test_the_methods_say_when_newcombes_interval_is_widened(stocked):
    stocked.add_codings(["mei,ana,mentorship,0,3", "tom,ana,,,"])
    stocked("export", "methods", "--by", "gender", "-o", "methods.md")
    assert "Newcombe's interval is extended to zero" in Path("methods.md").read_text("utf-8")
