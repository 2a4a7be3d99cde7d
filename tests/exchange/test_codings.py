from pathlib import Path

import pytest
import yaml

WIDE = "document,coder,code,start,end,quote,value,status,coder_kind"


def test_codings_come_by_offsets_by_quote_by_value_or_for_the_whole_document(stocked):
    lines = [
        "mei,ana,mentorship,22,48,An old painter taught her.,,,",
        "mei,Ana ,Autonomous,,,She won.,,,",
        "mei,ana,characters,,,,2.0,,",
        "tom,ana,dragons,,,,,open,",
        "tom,bot,,,,,,,model",
    ]
    said = stocked.add_codings(lines, WIDE)
    assert "New coders: ana, bot (model)" in said
    assert "New codes: dragons" in said
    assert "Added 0 codings" in stocked.add_codings(lines, WIDE)
    columns = ("document", "coder", "code", "start", "end", "value", "status", "coder_kind")
    assert [tuple(map(row.get, columns)) for row in stocked.exported("codings")] == [
        ("mei", "ana", "mentorship", 22, 48, None, "finished", "person"),
        ("mei", "ana", "autonomous", 83, 91, None, "finished", "person"),
        ("mei", "ana", "characters", None, None, "2", "finished", "person"),
        ("tom", "ana", "dragons", None, None, None, "open", "person"),
        ("tom", "bot", None, None, None, None, "finished", "model"),
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            "mei,ana,new,50,480,,,,",
            "row 3: the span 50–480 ends after mei, which has 91 characters",
        ),
        ("mei,ana,new,9,4,,,,", "is not a span"),
        ("mei,ana,new,0,3,Tom,,,", "is not its quote"),
        ("tom,ana,new,,,Ada,,,", "twice"),
        ("nobody,ana,new,,,,,,", "no document “nobody”"),
        ("mei,,new,,,,,,", "needs a name"),
        ("mei,ana,orientation,,,,upward,,", "Use communal, autonomous, mixed"),
        ("mei,ana,characters,,,,2,,", "both 1 and 2"),
        ("mei,ana,new,,,,,done,", "Use finished, open"),
        ("mei,ana,new,,,,,,model", "ana is a person"),
    ],
)
def test_one_bad_row_refuses_the_whole_file(stocked, line, said):
    before = stocked.json("status")
    Path("in.csv").write_text(f"{WIDE}\nmei,ana,characters,,,,1,,\n{line}", "utf-8")
    assert said in stocked.refuses("import", "codings", "in.csv")
    assert stocked.json("status") == before


def test_the_matrix_counts_children_and_never_calls_an_open_reading_absent(stocked):
    lines = [
        "mei,ana,receives help,49,56,,,,",
        "mei,ana,orientation,,,,mixed,,",
        "tom,ana,autonomous,0,3,,,open,",
    ]
    stocked.add_codings(lines, WIDE)
    columns = (
        "document",
        "coder",
        "gender",
        "communal",
        "receives help",
        "autonomous",
        "orientation",
    )
    assert [tuple(map(row.get, columns)) for row in stocked.exported("matrix")] == [
        ("mei", "ana", "female", 1, 1, 0, "mixed"),
        ("tom", "ana", "male", None, None, 1, None),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_study_rebuilt_from_its_exports_gives_the_same_agreement(sample, suffix):
    first, second = (text["id"] for text in sample.exported("texts")[:2])
    sample.add_codings([f"{first},ana,warmth,0,30,,,,", f"{second},ana,warmth,0,30,,,open,"], WIDE)
    copy = sample.at("copy")
    sample.at(".")("init", "copy", "--codebook", "none")
    for what, file in (
        ("codebook", "c.yaml"),
        ("texts", f"t.{suffix}"),
        ("codings", f"c.{suffix}"),
    ):
        sample("export", what, "-o", file)
        copy("import", what, file)
    for unit in ("sentence", "character"):
        assert copy.json("agreement", "--unit", unit) == sample.json("agreement", "--unit", unit)
    assert copy.exported("codings") == sample.exported("codings")


def codes(coder):
    coder("export", "codebook", "-o", "out.yaml")
    return {
        code["name"]: code for code in yaml.safe_load(Path("out.yaml").read_text("utf-8"))["codes"]
    }


def test_a_codebook_updates_by_name_and_deletes_nothing(coder):
    Path("in.yaml").write_text(
        """
codes:
  - {name: Mentorship, key: 4, exclude: Cheering on.}
  - {name: autonomous, key: 1}
  - {name: "[/b] 龙", key: j, choices: [yes, no], definition: }
""",
        "utf-8",
    )
    assert "The key j is taken" in coder("import", "codebook", "in.yaml")
    found = codes(coder)
    assert list(found) == [
        "mentorship",
        "communal",
        "autonomous",
        "orientation",
        "characters",
        "[/b] 龙",
    ]
    mentorship = found["mentorship"]
    assert (mentorship["key"], mentorship["exclude"], found["autonomous"]["key"]) == (
        "4",
        "Cheering on.",
        "1",
    )
    assert mentorship["definition"] == "Someone wiser guides her."
    assert (found["[/b] 龙"]["choices"], found["characters"]["scale"]) == (["yes", "no"], [0, 5])


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ("{name: a, defintion: b}", "codes > a > defintion: this is not a known key"),
        ("{name: a}, {name: A}", "two codes have this name"),
        ("{name: a, name: b}", "line 1: `name` is given twice"),
        ("{name: a, scale: [5, 1]}", "a scale is rising numbers"),
        ("{name: a, choices: [x, y], codes: [{name: b}]}", "Only a tag or a group can have codes"),
        ("{name: orientation, choices: [communal, solo]}", "has codings with the value mixed"),
        ("{name: a", "in.yaml, line 1"),
    ],
)
def test_a_refused_codebook_changes_nothing(stocked, entries, said):
    stocked.add_codings(["mei,ana,orientation,,,,mixed,,"], WIDE)
    before = codes(stocked)
    Path("in.yaml").write_text(f"codes: [{{name: fine}}, {entries}]")
    assert said in stocked.refuses("import", "codebook", "in.yaml")
    assert codes(stocked) == before


def test_a_failed_export_leaves_the_old_file(stocked, monkeypatch):
    def full_disk(value):
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("old")
    monkeypatch.setattr("coder.exchange.tables.records.guard", full_disk)
    assert "No space" in stocked.refuses("export", "texts", "-o", "out.csv")
    assert [path.read_text() for path in Path().glob("*out.csv*")] == ["old"]


def test_codings_saved_by_r_or_pasted_from_a_page_read_as_clean_ones(stocked):
    lines = [
        "mei,Zoe\u0308,mentorship,NA,NA,old\xa0 painter,NA,finished,NA",
        "tom,Zoë,NA,NA,NA,NA,NA,NA,NA",
    ]
    stocked.add_codings(lines, WIDE)
    assert [(row["code"], row["quote"]) for row in stocked.exported("codings")] == [
        ("mentorship", "old painter"),
        (None, None),
    ]
    assert len(stocked.json("status")["coders"]) == 1


def test_a_file_extends_a_reading_made_in_the_app_only_where_it_adds_something(stocked, desk):
    desk.reading().finish(desk.study.codebook.tree())
    stocked.add_codings(["mei,ben,,,"])
    paragraph = stocked("agreement", "--methods", "markdown")
    stocked("export", "codings", "-o", "own.csv")
    stocked("import", "codings", "own.csv")
    assert stocked("agreement", "--methods", "markdown") == paragraph
    stocked.add_codings(["mei,ana,dragons,0,3"])
    assert stocked.json("agreement")["codes"]["dragons"]["counts"]["first"] == 1


def test_corrected_labels_are_told_that_the_earlier_ones_stay(stocked):
    stocked.add_codings(
        ["mei,ana,mentorship,0,3", "tom,ana,mentorship,0,3", "tom,ana,autonomous,0,3"]
    )
    said = stocked.add_codings(["mei,ana,mentorship,0,3", "tom,ana,,,"])
    assert "also keep 1 earlier coding that this file lacks" in said
    assert "also keep" not in stocked.add_codings(["mei,ana,communal,0,3", "tom,ana,,,"])
