from scripts.examples import write_examples
from scripts.reference import reference
from tests.support import ROOT


def test_the_reference_is_what_the_program_says():
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == reference(), "Run `make docs`."


def test_the_example_exports_are_what_the_sample_gives(sample, tmp_path):
    with sample.open() as study:
        write_examples(study, tmp_path / "made")
    made, kept = (
        {p.name: p.read_bytes() for p in f.iterdir()} for f in (tmp_path / "made", ROOT / "exports")
    )
    assert made == kept, "Run `make exports`."
