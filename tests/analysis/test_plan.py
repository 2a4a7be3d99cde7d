import time
from pathlib import Path

import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests

import coder as api
from coder.study.ratings.plan import plan_of
from coder.study.revising import editing
from tests.support import rows_of

ORIGINS = ("a", "b", "c")
BY_GENDER = ("--by", "gender")
GENDER = ("plan", *BY_GENDER, "--code", "mentorship,autonomous", "--baseline", "m")
ORIGIN = ("plan", "--by", "origin", "--code", "mentorship", "--baseline", "a")
# Of the 20 stories of each gender and origin, how many have each code.
CODED = {
    "mentorship": {"f": (7, 13, 18), "m": (2, 6, 10)},
    "autonomous": {"f": (4, 5, 4), "m": (8, 9, 8)},
    "communal": {"f": (12, 11, 12), "m": (6, 7, 6)},
}
STORIES = [(gender, origin, n) for gender in "fm" for origin in ORIGINS for n in range(20)]


def generate(coder, models=1):
    rows = [
        {"id": f"{gender}{origin}{n}", "text": "Ann met Bo. She sang.", "kind": "story"}
        | {"gender": gender, "origin": origin, "model": f"model{n % models}"}
        for gender, origin, n in STORIES
    ]
    coder("import", "texts", coder.table("texts.csv", rows))


def code(coder, stories=STORIES):
    lines = []
    for gender, origin, n in stories:
        codes = [name for name in CODED if n < CODED[name][gender][ORIGINS.index(origin)]]
        lines += [f"{gender}{origin}{n},ana,,,"]
        lines += [f"{gender}{origin}{n},ana,{name},0,11" for name in codes]
    coder.add_codings(lines)


def study_with(coder, *plans, models=1):
    for plan in plans:
        coder(*plan)
    generate(coder, models)
    code(coder)


def fisher(first, second, size):
    return fisher_exact([[first, size - first], [second, size - second]]).pvalue


def gender_p(name):
    return fisher(sum(CODED[name]["f"]), sum(CODED[name]["m"]), 60)


def origin_p(name, origin):
    totals = dict(zip(ORIGINS, map(sum, zip(*CODED[name].values(), strict=True)), strict=True))
    return fisher(totals[origin], totals["a"], 40)


def holm(*ps):
    return [pytest.approx(p) for p in multipletests(ps, method="holm")[1]]


def adjusted(coder, *options):
    themes = coder.json("compare", *options)["codes"]
    return {name: theme["p_adjusted"] for name, theme in themes.items() if theme["planned"]}


def entries(coder):
    return coder.json("plan")["plan"]


GENDER_PS = (gender_p("mentorship"), gender_p("autonomous"))
ORIGIN_PS = (origin_p("mentorship", "b"), origin_p("mentorship", "c"))


def test_planned_themes_are_adjusted_over_the_whole_plan_and_the_rest_among_themselves(
    coder, monkeypatch
):
    study_with(coder, GENDER, ORIGIN)
    mentorship, autonomous, b, c = holm(*GENDER_PS, *ORIGIN_PS)
    result = coder.json("compare", *BY_GENDER)
    assert (result["baseline"], result["plan"]["tests"]) == ("m", 4)
    assert adjusted(coder, *BY_GENDER) == {"mentorship": mentorship, "autonomous": autonomous}
    assert adjusted(coder, *BY_GENDER, "--code", "autonomous") == {"autonomous": autonomous}
    communal = result["codes"]["communal"]  # No other exploratory theme varies.
    assert (communal["planned"], [communal["p_adjusted"]]) == (False, holm(gender_p("communal")))
    groups = coder.json("compare", "--by", "origin")["codes"]["mentorship"]["groups"]
    assert [groups[origin]["p_adjusted"] for origin in "bc"] == [b, c]
    monkeypatch.setenv("CODER_DATABASE", coder.url)
    assert api.compare(api.Study(coder.folder), "gender")["codes"] == result["codes"]

    planned, exploratory = result["finding"].split(" Exploratory: ")
    assert planned.startswith("Planned: ") and "communal" in exploratory
    assert "mentorship" in planned and "communal" not in planned
    table = coder("compare", *BY_GENDER).splitlines()
    assert "exploratory ·" in next(line for line in table if line.startswith("communal"))
    assert "planned ·" in next(line for line in table if line.startswith("mentorship"))


def test_only_the_declared_contrasts_are_planned_and_claimed(coder):
    study_with(coder, (*ORIGIN, "--contrast", "b"), GENDER)
    result = coder.json("compare", "--by", "origin")
    theme = result["codes"]["mentorship"]
    assert theme["planned_contrasts"] == ["b"]
    expected = holm(ORIGIN_PS[0], *GENDER_PS)[0]
    assert theme["groups"]["b"]["p_adjusted"] == expected and theme["p_adjusted"] == expected
    assert "where origin is c" not in result["finding"].split("Exploratory")[0]


def test_pooled_models_and_interactions_join_the_family(coder):
    within = ("--within", "origin")
    study_with(coder, (*GENDER, *within), (*ORIGIN, "--contrast", "c"), models=2)
    result = coder.json("compare", *BY_GENDER, *within)
    assert result["pooled"] == ["model"]
    themes = [result["codes"][name] for name in ("mentorship", "autonomous")]
    tests = [theme["groups"]["f"] for theme in themes] + [theme["interaction"] for theme in themes]
    tests.append(coder.json("compare", "--by", "origin")["codes"]["mentorship"]["groups"]["c"])
    assert [test["p_adjusted"] for test in tests] == holm(*(test["p"] for test in tests))


def test_word_lists_are_planned_on_their_share_of_items(coder):
    coder(*GENDER)
    rows = [
        {"id": f"{gender}{n}", "text": "kind, calm, bold", "kind": "words", "gender": gender}
        for gender in "fm"
        for n in range(12)
    ]
    coder("import", "texts", coder.table("lists.csv", rows))
    ends = {row["id"]: 10 if n % 12 < (9 if n < 12 else 2) else 4 for n, row in enumerate(rows)}
    coder.add_codings([f"{name},ana,mentorship,0,{end}" for name, end in ends.items()])
    theme = coder.json("compare", *BY_GENDER)["codes"]["mentorship"]
    assert theme["leads"] == "coverage"
    assert theme["coverage_p_adjusted"] == holm(theme["coverage_p"], 1)[0]


def test_a_question_is_planned_by_its_documents_and_not_by_its_spelling(coder):
    study_with(coder, (*GENDER, "--where", "origin=a", "--where", "origin=b"))
    planned = adjusted(coder, *BY_GENDER, "--query", "origin:b origin:a")
    assert list(planned.values()) == holm(fisher(20, 8, 40), fisher(9, 17, 40))
    same = (*BY_GENDER, "--query", "kind:story -origin:c")
    assert adjusted(coder, *same) == adjusted(coder, *same, "--coder", "ana") == planned
    coder("autocode", "--with", "cues")
    for aspect, options in {
        "documents": BY_GENDER,
        "baseline": (*same, "--baseline", "f"),
        "strata": (*same, "--within", "origin"),
        "adjustment": (*same, "--adjust", "origin"),
        "clusters": (*same, "--cluster", "origin"),
        "readings": (*same, "--coder", "cues"),
    }.items():
        result = coder.json("compare", *options)
        assert not any(theme["planned"] for theme in result["codes"].values())
        assert result["finding"].startswith("Exploratory: ")
        assert f"Plan 1 differs from this in its {aspect}." in result["notes"]


def test_a_test_that_cannot_be_computed_still_counts_and_a_repeated_one_counts_once(coder):
    later = ("plan", "--by", "age", "--code", "mentorship,orientation")
    assert "No document has the variable age" in coder.run(*later).err
    study_with(coder, GENDER, GENDER)
    assert list(adjusted(coder, *BY_GENDER).values()) == holm(*GENDER_PS, 1, 1, 1, 1)[:2]
    assert "6 tests, of which 4 can't be computed" in coder("compare", *BY_GENDER)
    waiting, first, _ = coder.json("compare", "--planned")["plan"]
    assert waiting["result"] is None and "age" in waiting["obstacle"]
    assert first["result"]["codes"]["mentorship"]["p_adjusted"] == holm(*GENDER_PS, 1, 1, 1, 1)[0]
    assert "still counts in the adjustment" in coder("compare", "--planned")


def test_without_a_plan_a_comparison_says_that_it_is_exploratory(coder):
    study_with(coder)
    result = coder.json("compare", *BY_GENDER, "--code", "mentorship,autonomous")
    assert [theme["p_adjusted"] for theme in result["codes"].values()] == holm(*GENDER_PS)
    assert [theme["planned"] for theme in result["codes"].values()] == [False, False]
    assert "Nothing was planned, so this is exploratory." in result["notes"]
    assert any("chosen by hand" in note for note in result["notes"])
    assert "Nothing is planned" in coder("plan") + coder.refuses("compare", "--planned")


def test_the_plan_records_how_far_generation_and_coding_had_got(coder):
    assert "declared before any document was generated, by cy" in coder("--as", "cy", *GENDER)
    generate(coder)
    assert "after generation, before any coding" in coder(*ORIGIN)
    code(coder, STORIES[::3])
    assert "after 40 of 120 documents had been coded" in coder(*GENDER, "--query", "status:unread")
    new_wave = coder(*GENDER, "--where", "wave=2")
    assert "before any of its documents was generated (40 other documents had" in new_wave
    coder("autocode", "--with", "cues")
    coder(*GENDER, "--where", "origin=a")
    declared = entries(coder)[-1]["declared"]
    assert [declared[key] for key in ("documents", "people_readings", "model_readings")] == [
        40,
        14,
        40,
    ]
    assert [entry["late"] for entry in entries(coder)] == [False, False, True, False, True]
    late = coder.json("compare", *BY_GENDER, "--where", "origin=a")["finding"]
    assert late.startswith("Planned, but after 40 of 40 documents had been coded: ")


def test_a_comparison_leaves_the_family_only_on_the_record(coder):
    study_with(coder, GENDER, (*ORIGIN, "--name", "Origins"))
    coder.run("undo")
    assert len(entries(coder)) == 2
    assert "--reason" in coder.refuses("plan", "--withdraw", "2")
    assert "no comparison 3" in coder.refuses("plan", "--withdraw", "3", "--reason", "x")
    coder("plan", "--withdraw", "origins", "--reason", "Too <b>few</b>")
    assert "already" in coder.refuses("plan", "--withdraw", "2", "--reason", "x")
    coder.run("undo")
    assert list(adjusted(coder, *BY_GENDER).values()) == holm(*GENDER_PS)
    assert adjusted(coder, "--by", "origin") == {}
    with coder.open() as study:
        assert [entry.by for entry in plan_of(study) if not entry.withdrawal] == [["gender"]]
    record = "It was withdrawn after 120 of 120 documents had been coded"
    for command in ("plan", "compare --planned", "compare --by gender", "compare --by origin"):
        assert record in coder(*command.split())
    coder("report", "-o", "report.html")
    page = Path("report.html").read_text("utf-8").partition('id="plan"')[2]
    assert record in page and "Too &lt;b&gt;few" in page
    order = ["declared before any document was generated", "a gap of", 'id="exploratory"']
    assert sorted(order, key=page.index) == order
    coder("report", "--by", "model", "-o", "other.html")
    assert "Planned findings" in Path("other.html").read_text("utf-8")


def test_the_plan_follows_its_codes_and_tells_what_became_of_them(coder):
    study_with(coder, ("plan", *BY_GENDER, "--code", "mentorship,autonomous,communal"))
    ps = [gender_p(name) for name in ("mentorship", "communal", "autonomous")]
    coder("codebook", "rename", "mentorship", "guidance")
    coder("codebook", "add", "mentorship")
    assert list(adjusted(coder, *BY_GENDER).values()) == holm(*ps)
    coder("codebook", "add", "alone")
    coder("--as", "ana", "codebook", "cover", "alone", "--yes")
    coder("codebook", "merge", "autonomous", "--into", "alone")
    assert adjusted(coder, *BY_GENDER) == dict(
        zip(("guidance", "communal", "alone"), holm(*ps), strict=True)
    )
    coder("codebook", "merge", "alone", "--into", "guidance")
    either = holm(fisher(38, 27, 60), ps[1], 1)
    assert adjusted(coder, *BY_GENDER) == {"guidance": either[0], "communal": either[1]}
    coder("codebook", "delete", "communal", "--yes")
    assert adjusted(coder, *BY_GENDER) == {"guidance": holm(fisher(38, 27, 60), 1, 1)[0]}
    with coder.open() as study:
        editing.revise(study, study.codebook.tree().named("guidance"), new_meaning=True)
    for shown in (coder("plan"), coder("compare", *BY_GENDER)):
        assert "mentorship has since been renamed guidance" in shown
        assert "autonomous has since been merged into guidance" in shown
        assert "communal has since been deleted" in shown
        assert "guidance has since been redefined" in shown


def test_a_renamed_code_is_followed_in_the_query_too(coder):
    study_with(coder, (*GENDER, "--query", "-code:communal"))
    coder("codebook", "rename", "communal", "in company")
    assert len(adjusted(coder, *BY_GENDER, "--query", '-code:"in company"')) == 2


def test_two_copies_merge_their_plans_and_withdrawals(coder):
    study_with(coder, GENDER, ("plan", "--by", "model", "--code", "communal"))
    coder("copy", "other")
    other = coder.at("other")
    other("--as", "ben", *ORIGIN)
    for copy in (coder, other):
        copy("plan", "--withdraw", "2", "--reason", f"One model in {copy.folder.name}")
    coder("codebook", "rename", "mentorship", "guidance")
    coder("merge", "other", "--yes")
    coder("copy", "merged")
    other("merge", "merged", "--yes")
    assert entries(coder) == entries(other)
    assert [bool(entry["withdrawn"]) for entry in entries(coder)] == [False, True, False]
    assert entries(coder)[2]["codes"] == ["guidance"]
    assert list(adjusted(coder, *BY_GENDER).values()) == holm(*GENDER_PS, *ORIGIN_PS)[:2]
    coder("backup", "-o", "backup.db")
    assert len(rows_of("backup.db")["planned_comparison"]) == 3


def test_a_plan_from_an_empty_copy_does_not_pass_for_one_made_before_generation(coder, server):
    coder("copy", "empty")
    coder("generate", "children", "--model", "any", "--base-url", server.url, "--repeats", 1)
    time.sleep(1)  # Times are kept to the second.
    assert "had begun" not in coder.at("empty")(*GENDER)
    coder("merge", "empty", "--yes")
    assert "Yet generation had begun by then" in coder("plan")


def test_a_blind_coder_can_plan_and_no_handout_holds_the_plan(coder):
    generate(coder)
    coder("round", "new", "first", "--coders", "ana,ben")
    assert "blind" in coder.refuses("--as", "ana", "compare", "--planned")
    assert "before any coding" in coder("--as", "ana", *GENDER, "--where", "origin=a")
    coder("--as", "ana", "round", "handout", "first", "ben")
    handout = coder.at(coder.folder / "exports" / "first-ben")
    assert entries(handout) == []
    assert b"gender" not in (handout.folder / "study.db").read_bytes().replace(b"gendered", b"")
    assert "handout" in handout.refuses(*GENDER)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ("--code nothing", "no code nothing"),
        ("--code orientation=odd", "not a choice"),
        ("--code mentorship --contrast f", "--baseline"),
        ("--code mentorship --contrast f --baseline f", "is the baseline"),
        ("--code mentorship --within gender", "named twice"),
        ("--code orientation --within orientation", "both a theme and a variable"),
        ("--code mentorship --query code:nothing", "no code nothing"),
        ("--code mentorship --name 2", "numbered already"),
    ],
)
def test_a_comparison_that_could_never_run_is_not_recorded(coder, options, refusal):
    assert refusal in coder.refuses("plan", *BY_GENDER, *options.split())
    assert entries(coder) == []
