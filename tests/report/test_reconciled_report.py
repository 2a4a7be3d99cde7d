import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.reconciled import NAMES, SOURCES, add_models, add_person, add_texts, readings

RECONCILIATION = "the reconciliation of the model coders reader-a and reader-b, all model-labelled"


@pytest.fixture
def read(coder):
    coder("plan", "--by", "gender", "--code", "mentorship")
    add_texts(coder)
    add_models(coder)
    described = readings("reader-a", [], NAMES[-1:], coder_description="M 1, asked <once>.")
    coder("import", "codings", coder.table("described.csv", described))
    return coder


def report_of(coder, *options):
    coder("report", "-o", "report.html", *options)
    return " ".join(Path("report.html").read_text("utf-8").split())


def test_status_says_what_was_reconciled_and_how_well_it_agreed(read):
    said = read("status")
    assert f"model-reader is {RECONCILIATION}" in said
    assert "on the 20 documents that both read" in said
    assert "was 0.60" in said
    assert read.json("status")["reconciled"] == {"model-reader": SOURCES}


def test_names_that_begin_alike_head_different_columns(read):
    assert "both  reader-a  reader-b  neither" in read("agreement")


def test_the_report_rests_on_the_reconciled_coder_and_gives_its_sources_agreement(read):
    page = report_of(read)
    assert f"model-reader (model), {RECONCILIATION}" in page
    assert "Reliability: kappa 0.60" in page
    assert "Agreement by document · reader-a (model) and reader-b (model) · 20 documents" in page
    assert "reader-a was described on import: “M 1, asked &lt;once&gt;.”" in page
    assert "How the model coder reader-b made its readings is not on record." in page
    assert "No person has coded these documents." in page
    assert "People have" not in page


def test_the_sources_agreement_stays_in_the_report_once_a_person_has_read(read):
    add_person(read)
    page = report_of(read)
    assert "Between ana, model-reader (model) and other (model)" in page
    assert "Between reader-a (model) and reader-b (model), on 20 documents" in page
    assert "No person has" not in page


def test_a_report_of_another_model_does_not_borrow_the_sources_agreement(read):
    assert "Agreement by document · reader-a" not in report_of(read, "--coder", "other")


def test_a_package_has_the_sources_agreement_and_no_comparisons_of_theirs(read):
    read("export", "replication", "-o", "p.zip", "--pseudonyms")
    with ZipFile("p.zip") as package:
        files = {name: package.read(name).decode() for name in package.namelist()}
    assert not [
        name for name, text in files.items() if "reader-a" in text or "model-reader" in text
    ]
    coders = list(map(json.loads, files["data/coders.jsonl"].splitlines()))
    sources = [coder["name"] for coder in coders if coder["reconciled_into"]]
    figures = [json.loads(files[name]) for name in files if Path(name).match("figures/*.json")]
    (agreement,) = (figure for figure in figures if figure["recipe"].get("unit") == "document")
    assert agreement["recipe"]["coders"] == sources
    assert agreement["result"]["codes"]["mentorship"]["cohen_kappa"]["value"] == pytest.approx(0.6)
    assert not {figure["recipe"].get("scope", {}).get("coder") for figure in figures} & {*sources}
    assert read.at(".").json("reproduce", "p.zip", "again")["ok"]
