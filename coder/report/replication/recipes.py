"""Which figures a package has, each as all that is needed to make it again."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, Self

from coder.analysis.comparison.planned import question_of
from coder.analysis.comparison.question import Question
from coder.analysis.scores.answers import usable_probes
from coder.exchange.files.yaml_file import Strict
from coder.report.methods.rounds import between_people
from coder.report.results import Results
from coder.report.tables.measures import associations_in
from coder.study.publishing.pseudonyms import Pseudonyms
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import SharedReadings, beside_repeats
from coder.text import embeddings

NEEDS_A_MODEL = "classifier"
"""The probe whose scores come from a model's run, and not from the study's records."""


class Recipe(Strict):
    kind: Literal[
        "flow", "plan", "compare", "agreement", "trust", "patterns", "words", "sameness", "score"
    ]
    scope: Scope = Scope()
    by: tuple[str, ...] = ()
    groupings: tuple[tuple[str, ...], ...] = ()
    """In a flow, the variables of each of the report's comparisons."""
    baseline: str | None = None
    cluster: str = ""
    within: tuple[str, ...] = ()
    adjust: tuple[str, ...] = ()
    coders: tuple[str, ...] = ()
    unit: Literal["sentence", "document"] | None = None
    probe: str = ""

    @classmethod
    def of_question(
        cls, question: Question, kind: Literal["compare", "sameness"] = "compare"
    ) -> Self:
        return cls(kind=kind, **vars(question))

    @property
    def question(self) -> Question:
        return Question(self.scope, self.by, self.baseline, self.cluster, self.within, self.adjust)

    @property
    def subject(self) -> str:
        """A few words to name its file by."""
        scope = self.scope
        kinds = [term.value for term in scope.terms if term.variable == "kind"]
        whose = [scope.coder, scope.round, self.unit]
        return " ".join(filter(None, [self.kind, self.probe, *kinds, *self.by, *whose]))

    @property
    def command(self) -> str:
        """The command that prints the same JSON, where there is one."""
        if self.kind in ("flow", "sameness", "score"):
            return ""
        if self.kind == "words" and self.scope != Scope(self.scope.query):  # It has no such flags.
            return ""
        options = {
            "--by": ",".join(self.by),
            "--baseline": self.baseline,
            "--within": ",".join(self.within),
            "--adjust": ",".join(self.adjust),
            "--cluster": self.cluster,
            "--unit": self.unit,
            "--coders": ",".join(self.coders),
            "--coder": self.scope.coder if self.kind != "agreement" else "",
            "--round": self.scope.round,
            "--code": ",".join(self.scope.codes),
            "--query": self.scope.query,
        }
        words = (
            ["compare", "--cooccurrence", "--saturation"]
            if self.kind == "patterns"
            else [self.kind]
        )
        words += [word for flag, value in options.items() if value for word in (flag, value)]
        return shlex.join(["coder", *words, "--json"])

    def under(self, pseudonyms: Pseudonyms) -> Self:
        scope, coders = pseudonyms.scope(self.scope), tuple(map(pseudonyms.coder, self.coders))
        return self.model_copy(update={"scope": scope, "coders": coders})


def recipes_of(results: Results) -> list[Recipe]:
    """Those of the report; each comparison as every model coder has it; each round's agreement."""
    return list(dict.fromkeys(_recipes(results)))


def not_packed(results: Results) -> Iterator[str]:
    """Each of the report's figures that the study's records alone can't make again."""
    study = results.study
    probes = {probe.name for probe in usable_probes(study)}
    if NEEDS_A_MODEL in probes:
        yield "the classifier's scores"
    if any(associations_in(study, results.scope)):
        yield "the associations in embeddings"
    if results.sameness_questions and embeddings.is_ready():
        yield "sameness by meaning (it is packed as measured by words)"
    if "gender" in probes:
        yield "any comparison of the gender probe with your reference table"


def _recipes(results: Results) -> Iterator[Recipe]:
    study, contents = results.study, results.contents
    yield Recipe(kind="flow", scope=results.scope, groupings=tuple(map(tuple, contents.by)))
    if results.planned:
        yield Recipe(kind="plan")
    compared = [
        (question_of(entry), comparison) for entry, comparison, _ in results.planned if comparison
    ]
    compared += [(each.question, each) for kind in results.kinds for each in kind.comparisons]
    for question, comparison in compared:
        yield Recipe.of_question(question)
        for model in study.coders.models():
            if not results.scope.coder and model.name != comparison.final.scope.coder:
                scope = replace(question.scope, coder=model.name, round=None)
                yield Recipe.of_question(replace(question, scope=scope))
    yield from _agreements(results)
    trusts, swap_tests = results.trust
    if trusts or swap_tests:
        scope = trusts[0].scope if trusts else replace(results.scope, coder=None)
        yield Recipe(kind="trust", scope=scope, by=tuple(trusts[0].by if trusts else ()))
    for kind in results.kinds:
        if kind.patterns:
            yield Recipe(kind="patterns", scope=kind.scope)
        for words in kind.words:
            yield Recipe(
                kind="words",
                scope=words.scope,
                by=tuple(words.by),
                baseline=words.baseline,
                cluster=contents.cluster,
            )
    for _, question in results.sameness_questions:
        yield Recipe.of_question(question, "sameness")
    for probe in usable_probes(study):
        if probe.name != NEEDS_A_MODEL:
            yield Recipe(
                kind="score",
                scope=results.scope,
                probe=probe.name,
                baseline=contents.baseline,
                cluster=contents.cluster,
            )


def _agreements(results: Results) -> Iterator[Recipe]:
    study = results.study
    overlaps: list[SharedReadings | None] = [each.shared for each in results.reliabilities]
    overlaps += [between_people(study, round) for round in study.rounds.all()]
    overlaps += [beside_repeats(study, model.name) for model in study.coders.models()]
    for shared in filter(None, overlaps):
        yield from (_agreement(shared, unit) for unit in ("document", "sentence"))


def _agreement(shared: SharedReadings, unit: Literal["sentence", "document"]) -> Recipe:
    scope = shared.scope
    if not scope.query:  # Naming the round would change what a `status:` term means.
        scope = replace(scope, round=shared.round.name)
    coders = tuple(coder.name for coder in shared.coders)
    return Recipe(kind="agreement", scope=scope, coders=coders, unit=unit)
