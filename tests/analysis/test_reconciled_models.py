import pytest

from tests.support.reconciled import SOURCES, add_models, add_person, add_texts

BY_DOCUMENT = ("agreement", "--unit", "document")


@pytest.fixture
def read(coder):
    add_texts(coder)
    add_models(coder)
    return coder


def test_with_no_person_agreement_is_between_the_sources(read):
    measured = read.json(*BY_DOCUMENT)
    assert measured["models"] == SOURCES
    assert measured["codes"]["mentorship"]["cohen_kappa"]["value"] == pytest.approx(0.6)
    assert "before they were reconciled into model-reader" in " ".join(measured["notes"])


def test_a_person_stands_beside_the_reconciled_coder_and_not_its_sources(read):
    add_person(read)
    assert read.json(*BY_DOCUMENT)["models"] == ["model-reader", "other"]


def test_a_person_who_shares_no_document_leaves_the_sources_together(read):
    read.add_texts({"apart": "Nobody else read this."})
    read.add_codings(["apart,ana,mentorship,,"])
    assert read.json(*BY_DOCUMENT)["models"] == SOURCES


def test_a_reconciled_coder_beside_its_source_is_said_to_depend_on_it(read):
    assert "not independent" in read("agreement", "--coders", "reader-a,model-reader")
    assert "not independent" not in read("agreement", "--coders", "other,model-reader")


@pytest.mark.parametrize(
    ("named", "between"),
    [
        ((), "reader-a (model) and reader-b (model) on 20 documents before they were reconciled"),
        (("--coder", "reader-a"), "reader-a (model) and reader-b (model)"),
        (("--coder", "other"), "model-reader (model) and other (model)"),
    ],
)
def test_a_findings_kappa_is_never_of_a_coder_with_its_own_source(read, named, between):
    said = " ".join(read("compare", "--by", "gender", *named).split())
    assert f"by document, between {between}" in said


def test_findings_rest_on_the_reconciled_coder_though_a_source_read_more(read):
    read("import", "texts", read.table("more.csv", [{"id": "x", "text": "X.", "gender": "male"}]))
    read.add_codings(["x,reader-a,mentorship,,"])
    assert "20 by model-reader (model)" in " ".join(read("compare", "--by", "gender").split())
