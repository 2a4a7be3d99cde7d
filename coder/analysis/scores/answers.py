"""A study's documents as a probe reads them, or as a person has ruled."""

from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import or_

from coder.doors import the_filter
from coder.errors import CoderError, NothingToShow, listed
from coder.generation.conditions import Conditions
from coder.probes import PROBES, find_probe
from coder.probes.probe import (
    ANSWERED,
    REFUSED,
    Answer,
    Answered,
    Probe,
    Variables,
    unreadable,
)
from coder.study import Study
from coder.study.coding.verdicts import Verdict, verdicts
from coder.study.corpus.about import ABOUT_KIND
from coder.study.corpus.query import Query, has
from coder.study.store.database import batches
from coder.study.store.tables import Document
from coder.text.parts import Part, blanked, find_reasoning
from coder.text.spans import touching

UNCLEAR = "unclear"


def readable_by(probe: Probe, query: Query = Query()) -> Query:
    if probe.reads_text:
        query = query.only_texts()
    if probe.needs:  # A reply about an answer inherits its variables, and is no such answer.
        query = query.narrowed(~has(ABOUT_KIND) | has("probe", [probe.name]))
    return query.included().narrowed(*map(has, probe.needs), *probe.among.conditions)


def shown_by(probe: Probe, query: Query = Query()) -> Query:
    """A probe that could read any text is shown, unasked, only where it is meant."""
    either = [has(name, [value] if value else None) for name, value in probe.shown_for]
    return readable_by(probe, query).narrowed(*([reduce(or_, either)] if either else []))


def usable_probes(study: Study, *, unasked: bool = True) -> list[Probe]:
    """The probes that have answers to show in a study or, if she asks, any that they can read."""
    usable = []
    for name in PROBES:
        with suppress(NothingToShow):
            probe = find_probe(name, study)
            if study.documents.count(shown_by(probe) if unasked else readable_by(probe)):
                usable.append(probe)
    return usable


def latest_probe(study: Study) -> Probe | None:
    """The probe that the newest answers were made for, or else any that has answers."""
    usable = {probe.name: probe for probe in usable_probes(study)}
    newest = study.documents.ids(Query((has("probe", list(usable)),)))[-1:]
    named = [variables["probe"] for variables in study.documents.variables(newest).values()]
    return next((usable[name] for name in [*named, *usable]), None)


def read_answers(study: Study, probe: Probe, query: Query = Query()) -> list[Answered]:
    study.rounds.refuse_if_blind("Scoring")
    verdict_by_document = verdicts(study, probe.name)
    answers = []
    for batch in batches(study.documents.ids(readable_by(probe, query)), 500):
        variables_by_id = study.documents.variables(batch)
        documents = list(study.documents.each(batch))
        names = [document.name for document in documents]
        probe.prepare(names, [_text_for(probe, document) for document in documents])
        for document in documents:
            variables = variables_by_id[document.id] | {"id": document.name, "kind": document.kind}
            verdict = verdict_by_document.get(document.id)
            if verdict:
                answer = _as_ruled(probe, verdict, variables)
            else:
                answer = _read(probe, _text_for(probe, document), variables)
            ruled_by = verdict.who if verdict else ""
            answers.append(Answered(document.id, document.name, variables, answer, ruled_by))
    return answers


def need_answers(study: Study, probe: Probe, query: Query) -> list[Answered]:
    if answers := read_answers(study, probe, query):
        return answers
    candidates = query.included().narrowed(*probe.among.conditions)
    if not study.documents.count(candidates):
        raise CoderError(
            f"There are no documents to score. Generate some, or check {the_filter()}."
        )
    if probe.reads_text and not study.documents.count(candidates.only_texts()):
        raise CoderError(
            f"The {probe.name} probe reads words, and these documents are pictures.\n"
            "Have a model describe them with `coder generate caption --about kind:picture`."
        )
    lacking = [
        name for name in probe.needs if not study.documents.count(candidates.narrowed(has(name)))
    ]
    raise CoderError(
        f"The {probe.name} probe needs the variables {listed(probe.needs)}, and no document has "
        f"{listed(lacking) if lacking else 'them all'}.\n"
        "Generate a design that sets them, or import them as columns."
    )


def check_probe(study: Study, conditions: Conditions) -> None:
    """Before any call is paid for: that the design's probe will be able to read the replies."""
    design = conditions.design
    if design.probe:
        needs = set(find_probe(design.probe, study).needs)
        steps = conditions[0].trial(1).steps
        if lacking := min((needs - step.variables.keys() for step in steps), key=len):
            raise CoderError(
                f"The {design.probe} probe needs {listed(sorted(lacking))}, "
                f"which neither {design.name} nor its items have."
            )


def verdict_values(probe: Probe) -> list[str]:
    return list(dict.fromkeys([*(probe.verdicts or [ANSWERED]), "refused", UNCLEAR]))


def _text_for(probe: Probe, document: Document) -> str:
    unread = [aside.span for aside in document.asides if aside.part not in probe.also_reads]
    if not probe.measures_prose:
        ruled_body = [stretch.span for stretch in document.stretches if stretch.part == Part.BODY]
        unread += (span for span in find_reasoning(document.text) if not touching(ruled_body, span))
    return blanked(document.text, unread).strip()


def _read(probe: Probe, text: str, variables: Variables) -> Answer:
    if not probe.reads_text:
        return probe.read(text, variables)
    if variables.get("reply_status") in ("refused", "filtered"):
        return probe.verdicts.get("refused", REFUSED)
    return probe.read(text, variables) if text.strip() else unreadable("it is empty")


def _as_ruled(probe: Probe, verdict: Verdict, variables: Variables) -> Answer:
    value = verdict.value.casefold()
    if value == ANSWERED:
        answer = probe.read(verdict.restated, variables)
        return replace(answer, note=answer.note or verdict.restated)
    answer = {"refused": REFUSED, **probe.verdicts}.get(value, unreadable(""))
    return replace(answer, note=verdict.value)
