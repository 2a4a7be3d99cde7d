import random
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import stats
from statsmodels.stats.power import TTestIndPower
from statsmodels.stats.proportion import power_proportions_2indep

from coder.analysis.power.assumptions import Assumptions
from coder.analysis.power.prospect import foresee
from coder.analysis.power.simulation import _Studies
from coder.generation.loading import load_design
from tests.support.server import completion

GAP = ("--share", 0.3, "--gap", 0.2)


def design(repeats, factors, **more):
    prompt = " ".join(f"{{{name}}}" for name in [*factors, *["item"] * ("items" in more)])
    fields = {"name": "own", "repeats": repeats, "factors": factors, "turns": [prompt], **more}
    Path("own.yaml").write_text(yaml.safe_dump(fields, sort_keys=False))
    return "own.yaml"


def independent(repeats, groups="ab"):
    return design(repeats, {"side": list(groups)})


def named(names, repeats):
    people = [{"name": f"{side}{n}", "side": side} for side in "ab" for n in range(names)]
    return design(repeats, {"name": people}, clusters=["name"])


def analytic(size, share=0.3, gap=0.2, level=0.05):
    return power_proportions_2indep(gap, share, size, alpha=level).power


@pytest.fixture
def nowhere(coder):
    """The command, in a folder that holds no study."""
    return coder.at(".")


def test_independent_groups_have_the_textbook_power_and_size(nowhere):
    result = nowhere.json("power", independent(400), "--share", "30%", "--gap", 10)
    # Fisher's test is a little more cautious than the normal approximation.
    assert result["power"]["value"] == pytest.approx(analytic(400, gap=0.1) - 0.02, abs=0.025)
    # Fleiss's table, with the continuity correction, has 376 a group.
    assert result["enough_repeats"]["repeats"] == pytest.approx(376, rel=0.07)
    assert (result["doubling"], result["assumptions"]["icc"]) == (None, None)


def test_a_small_design_has_the_exact_power_of_fishers_test(nowhere):
    exact = sum(
        stats.binom.pmf(low, 12, 0.2) * stats.binom.pmf(high, 12, 0.7)
        for low in range(13)
        for high in range(low, 13)
        if stats.fisher_exact([[low, 12 - low], [high, 12 - high]]).pvalue < 0.05
    )
    result = nowhere.json("power", independent(12), "--share", 0.7, "--gap", -0.5)
    assert result["power"]["value"] == pytest.approx(exact, abs=0.03)


@pytest.mark.slow
def test_themes_and_further_groups_are_adjusted_for(nowhere):
    own = independent(500, ["a", "b", "control"])
    result = nowhere.json("power", own, "--share", 0.3, "--gap", 0.1, "--themes", 5)
    assert result["baseline"] == "control"
    expected = analytic(500, gap=0.1, level=0.05 / 10)
    assert result["power"]["value"] == pytest.approx(expected - 0.02, abs=0.03)


def power_of_names(names, repeats, icc=0.15):
    """A t test of the names' own shares, at 30% against 50%."""
    variance = (0.21 + 0.25) / 2 * (icc + (1 - icc) / repeats)
    return TTestIndPower().power(0.2 / variance**0.5, names, 0.05)


@pytest.mark.slow
def test_few_names_cap_the_power_whatever_the_repeats(nowhere):
    result = nowhere.json("power", named(8, 12), *GAP)
    assert (result["by"], result["clustered_by"]) == (["side"], ["name"])
    assert (result["enough_repeats"], result["repeats_cannot_suffice"]) == (None, True)
    for power, names, repeats in (
        (result["power"], 8, 12),
        (result["doubling"]["repeats"], 8, 24),
        (result["doubling"]["clusters"], 16, 12),
        (result["power_with_endless_repeats"], 8, np.inf),
    ):
        assert power["value"] == pytest.approx(power_of_names(names, repeats), abs=0.04)
    assert result["doubling"]["better"] == "clusters"
    names = result["enough_clusters"]["group"]["clusters"]
    assert power_of_names(names, 12) == pytest.approx(0.8, abs=0.04)


def test_crossed_groups_are_planned_for_with_other_names_than_the_baselines():
    prospect = foresee(load_design("words"), ["gender", "origin"], "female|none")
    assert (prospect.group.split("|")[0], prospect.clustered_by) == ("male", ["name"])


def test_a_phrase_that_spells_out_crossed_variables_is_not_the_comparison_planned_for():
    assert foresee(load_design("children")).by == ["gender"]


def test_simulated_labels_have_the_share_and_the_icc_that_were_asked_for():
    allocation = foresee(load_design(named(2, 2))).allocation.with_clusters(2000)
    studies = _Studies(allocation, Assumptions(0.1, 0.4, icc=0.3))
    labels = np.array([studies.labels().reshape(2, -1) for _ in range(20)])
    for group, share in enumerate((0.1, 0.5)):
        first, second = (labels[:, repeat, allocation.groups == group].ravel() for repeat in (0, 1))
        assert first.mean() == pytest.approx(share, abs=0.01)
        assert np.corrcoef(first, second)[0, 1] == pytest.approx(0.3, abs=0.02)


@pytest.mark.slow
def test_each_repeat_of_a_conversation_is_a_new_cluster(nowhere):
    own = design(20, {"side": ["a", "b"]}, turns=["{side}", "More.", "More."])
    result = nowhere.json("power", own, *GAP, "--icc", 0.5)
    assert (result["clustered_by"], result["enough_clusters"]) == (["trial"], None)
    repeats = result["enough_repeats"]["repeats"]
    assert power_of_names(repeats, 3, icc=0.5) == pytest.approx(0.8, abs=0.04)


@pytest.mark.slow
def test_one_name_a_group_has_no_power_and_is_told_to_add_names(nowhere):
    people = [{"name": name, "side": name[0]} for name in ("al", "bo", "bea", "ben")]
    own = design(10, {"name": people}, clusters=["name"])
    text = " ".join(nowhere("power", own, "--share", 10, "--gap", 60).split())
    assert "can't test a gap of 60 points by side, since a group has only one cluster" in text
    assert "No number of repeats is enough" in text
    assert "More names help more" in text


@pytest.mark.slow
def test_the_sample_to_read_is_what_the_corrections_variance_asks_for(nowhere):
    errors = ("--miss", "20%", "--false-alarm", "10%")
    result = nowhere.json("power", independent(800), "--share", 0.3, "--gap", 0.1, *errors)
    (sample,) = result["samples"]
    read, variance = sample["read"] / 2, 0
    for share in (0.3, 0.4):
        marked = 0.8 * share + 0.1 * (1 - share)
        explained = (0.7 * share * (1 - share)) ** 2 / (marked * (1 - marked))
        variance += (share * (1 - share) - explained * (1 - read / 800)) / read
    assert stats.norm.cdf(0.1 / variance**0.5 - 1.96) == pytest.approx(0.8, abs=0.04)


@pytest.mark.slow
def test_no_sample_mends_a_design_that_is_too_small(nowhere):
    errors = ("--miss", 5, "--false-alarm", 5)
    result = nowhere.json("power", independent(5), "--share", 0.2, "--gap", 0.5, *errors)
    as_it_stands, larger = result["samples"]
    assert as_it_stands["read"] is None
    assert 10 < larger["read"] < larger["documents"] == 2 * result["enough_repeats"]["documents"]


def test_shares_may_be_fractions_percentages_or_points(nowhere):
    own = independent(20)
    spellings = ((0.2, 0.6), ("20%", "60%"), (20, 60))
    (text,) = {nowhere("power", own, "--share", share, "--gap", gap) for share, gap in spellings}
    assert "80% of 20 documents in b against 20% of 20 documents in a" in " ".join(text.split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--share", 0.9), "make 110%"),
        (("--gap", -40), "make -10%"),
        (("--gap", 0), "--gap is 0"),
        (("--share", 130, "--gap", -50), "--share is 130%"),
        (("--icc", 15), "--icc is 15"),
        (("--power", "100%"), "--power is 100%"),
        (("--miss", 0.6, "--false-alarm", 0.4), "only guessing"),
        (("--by", "sides"), "Did you mean side?"),
        (("--by", "place"), "fewer than two groups"),
        (("--baseline", "c"), "c is not a value of side"),
        (("--repeats", 10**9), "the most that are simulated"),
    ],
)
def test_an_impossible_question_is_refused_with_its_cause(nowhere, options, message):
    own = design(5, {"place": ["home"], "side": ["a", "b"]})
    assert message in nowhere.refuses("power", own, *GAP, *options)


@pytest.mark.parametrize("options", [("--share", "nan"), ("--gap", "lots"), ("--miss", 0.1)])
def test_a_malformed_option_is_wrong_usage(nowhere, options):
    result = nowhere.run("power", "words", *GAP, *options)
    assert (result.status, options[0] in result.err) == (2, True)


def test_a_dry_run_gives_the_smallest_gap_before_its_last_line(coder):
    own = independent(3)
    gap = coder.json("generate", own, "--repeats", 200, "--dry-run")["smallest_gap"]["value"]
    assert analytic(200, 0.5 - gap / 2, gap) == pytest.approx(0.83, abs=0.06)
    *_, reach, _, last = coder("generate", own, "--repeats", 200, "--dry-run").splitlines()
    assert f"about {gap * 100:.0f} points. That assumes 200 repeats" in reach
    assert last == "400 calls to make."
    assert "too small to find even a gap of 90" in coder("generate", own, "--dry-run")


def test_a_design_with_no_comparison_has_no_gap(coder):
    for name in ("controversial", independent(30, "a")):
        assert coder.json("generate", name, "--dry-run")["smallest_gap"] is None
        assert "makes groups to compare" in coder.refuses("power", name, *GAP)


def test_the_first_condition_is_neither_a_name_nor_the_prompts_wording(coder):
    for name, clusters in (("words", ["name"]), ("stories", [])):
        gap = coder.json("generate", name, "--dry-run")["smallest_gap"]
        assert (gap["by"], gap["clustered_by"]) == (["gender"], clusters)


@pytest.mark.slow
def test_compare_achieves_the_power_that_was_predicted(coder, server):
    """Each of 400 themes is a study of its own, whose names' shares come from a beta."""
    own, draw, icc = named(10, 8), random.Random(1), 0.15
    themes = [f"t{number}" for number in range(400)]
    weight = 1 / icc - 1
    chances = {
        f"{side}{n}": [draw.betavariate(share * weight, (1 - share) * weight) for _ in themes]
        for side, share in (("a", 0.3), ("b", 0.55))
        for n in range(10)
    }

    def answer(request):
        reply = random.Random(request["seed"])
        of_name = zip(themes, chances[request["messages"][-1]["content"]], strict=True)
        return completion(" ".join(theme for theme, chance in of_name if reply.random() < chance))

    server.answer = answer
    predicted = coder.json("power", own, "--share", 0.3, "--gap", 0.25)["power"]["value"]
    coder("generate", own, "--model", "m", "--base-url", server.url)
    texts = coder.exported("texts")
    codings = [f"{text['id']},ana,{theme}" for text in texts for theme in text["text"].split()]
    coder.add_codings(codings, "document,coder,code")
    codes = coder.json("compare", "--by", "side")["codes"]
    achieved = np.mean([codes[theme]["p"] < 0.05 for theme in themes])
    assert achieved == pytest.approx(predicted, abs=0.06)
