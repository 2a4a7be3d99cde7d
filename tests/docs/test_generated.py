from bs4 import BeautifulSoup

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
    del kept["report.html"]  # It is dated.
    assert made == kept, "Run `make exports`."


def test_the_samples_report_gives_the_findings_of_its_plan(sample):
    page = BeautifulSoup((ROOT / "exports" / "report.html").read_text("utf-8"), "html.parser")
    said = " ".join(page.get_text().split())
    gender, origin = (
        entry["result"]["codes"] for entry in sample.json("compare", "--planned")["plan"]
    )
    for group in (
        gender["mentorship"]["groups"]["female"],
        origin["cultural props"]["groups"]["Chinese"],
    ):
        assert f"is in {group['coded']} of {group['documents']} documents" in said, (
            "Run `make exports`."
        )
