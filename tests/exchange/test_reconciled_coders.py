import shutil

import pytest

from tests.support.reconciled import NAMES, SOURCES, add_models, add_person, add_texts, readings

RECONCILED = dict.fromkeys(SOURCES, "model-reader")


def exported(coder, column="reconciled_into"):
    return {row["coder"]: row[column] for row in coder.exported("codings") if row.get(column)}


def telling(coder, name, **cells):
    return coder.table("more.csv", readings(name, [], NAMES[-1:], **cells))


@pytest.fixture
def unread(coder, template):
    """Another study with the same texts."""
    add_texts(other := coder.at(shutil.copytree(template, "unread")))
    add_texts(coder)
    return other


@pytest.mark.parametrize("file", ["out.csv", "out.jsonl"])
def test_what_a_file_says_of_a_model_coder_survives_a_round_trip(coder, unread, file):
    add_models(coder, {})
    assert not {"reconciled_into", "coder_description"} & coder.exported("codings")[0].keys()
    add_models(coder)
    coder("import", "codings", telling(coder, "reader-a", coder_description="M, asked once."))
    coder("export", "codings", "-o", file)
    unread("import", "codings", file)
    assert exported(unread) == RECONCILED
    assert exported(unread, "coder_description") == {"reader-a": "M, asked once."}


@pytest.mark.parametrize(
    ("name", "into", "reason"),
    [
        ("ana", "model-reader", "ana is no model"),
        ("other", "ana", "ana is no model"),
        ("other", "Other", "they are one coder"),
        ("other", "reader-a", "reader-a is itself reconciled into model-reader"),
        ("model-reader", "other", "it is itself reconciled from reader-a and reader-b"),
        ("reader-a", "other", "it is reconciled into model-reader already"),
        ("other", "model-raeder", "model-raeder, which is no coder here"),
    ],
)
def test_an_impossible_reconciliation_is_refused_whole(coder, name, into, reason):
    add_texts(coder)
    add_models(coder)
    add_person(coder)
    before = coder.exported("codings")
    refusal = coder.refuses("import", "codings", telling(coder, name, reconciled_into=into))
    assert "more.csv, row 2" in refusal
    assert reason in refusal
    assert coder.exported("codings") == before


def test_only_a_model_coder_has_a_description_and_only_one(coder):
    add_texts(coder)
    coder("import", "codings", telling(coder, "m", coder_kind="model", coder_description="M 1."))
    for name, reason in {"m": "another description", "ana": "ana is no model"}.items():
        file = telling(coder, name, coder_description="M 2.")
        assert reason in coder.refuses("import", "codings", file)


def copy_of(coder):
    coder("copy", "copy")
    return coder.at("copy")


def test_a_merge_and_a_copy_bring_what_is_known_of_model_coders(coder):
    add_texts(coder)
    add_models(coder, {"reader-a": "model-reader"})
    copy = copy_of(coder)
    assert exported(copy) == {"reader-a": "model-reader"}
    facts = {"reconciled_into": "model-reader", "coder_description": "M."}
    copy("import", "codings", telling(copy, "reader-b", **facts))
    coder("merge", "copy", "--yes")
    assert exported(coder) == RECONCILED
    assert exported(coder, "coder_description") == {"reader-b": "M."}


@pytest.mark.parametrize(
    ("keep", "kept"), [("ours", RECONCILED), ("theirs", {"model-reader": "other"})]
)
def test_a_merge_never_makes_a_chain(coder, keep, kept):
    add_texts(coder)
    add_models(coder, {})
    copy = copy_of(coder)
    add_models(coder)
    add_models(copy, {"model-reader": "other"})
    refused = coder.run("merge", "copy", "--yes")
    assert refused.status == 1
    assert "itself reconciled from reader-a and reader-b" in refused.out + refused.err
    coder("merge", "copy", "--yes", "--keep", keep)
    assert exported(coder) == kept


@pytest.mark.parametrize("name", ["model-reader", "Reader-A", "other"])
def test_a_run_does_not_replace_readings_that_are_described_or_reconciled(coder, name):
    add_texts(coder)
    add_models(coder)
    coder("import", "codings", telling(coder, "other", coder_description="M, asked once."))
    before = coder.exported("codings")
    assert "another --name" in coder.refuses("autocode", "--with", "cues", "--name", name)
    assert coder.exported("codings") == before
