"""Storing a model's work, always as a model coder's readings."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from coder.assist.swap_test import SwapTest
from coder.display import count
from coder.errors import CoderError, listed
from coder.notices import notice
from coder.study import Study
from coder.study.codebook.tree import CodeTree
from coder.study.corpus.pictures import left_out_note
from coder.study.corpus.query import Query
from coder.study.ratings import coverage
from coder.study.readings.coders import another_name
from coder.study.readings.readings import CodingFields, WholeReading
from coder.study.readings.twin_verdicts import as_stored, from_stored, meaning
from coder.study.store import tables as t
from coder.study.store.tables import Code, Coder, Document

CodingsByDocument = Mapping[int, list[CodingFields]]


def check_allowed(study: Study, name: str, *, asks_language_model: bool = False) -> None:
    """Refuse, before any slow work, a run that could not be stored."""
    study.rounds.refuse_in_handout("Autocoding")
    study.rounds.refuse_if_blind("Autocoding")
    if coder := study.coders.find(name):
        study.coders.ensure(name, "model")
        if coder.instruments and not asks_language_model:
            raise CoderError(f"The coder {name} is {coder.model}. {another_name()}")
        if coder.description or coder.reconciled_into or study.coders.sources(coder.name):
            raise CoderError(
                f"The study records how the readings of {coder.name} were made or reconciled, "
                f"and this run would make that untrue. {another_name()}"
            )


def texts_of(study: Study, query: Query) -> Query:
    """A model coder reads words. It makes no reading of a picture, so no code is absent there."""
    if not (pictures := study.pictures.count(query)):
        return query
    if not study.documents.count(query.only_texts()):
        raise CoderError("A model coder reads words, and these documents are pictures.")
    notice(*left_out_note(pictures))
    return query.only_texts()


class CodesRead(NamedTuple):
    """What one run speaks for."""

    tree: CodeTree
    replaced: Sequence[Code]
    """The codes that it was asked for. It replaces what its coder said of them before."""
    able: Sequence[Code]
    """Those that its method can read for. The others are not read, rather than absent."""

    def covered(self) -> list[Code]:
        able_ids = {code.id for code in self.able}
        return [
            code
            for code in self.replaced
            if any(member.id in able_ids for member in self.tree.counted_under(code))
        ]

    def coverage(self) -> str:
        return coverage.of_codes(self.covered(), self.tree)


def replace_readings(
    study: Study, name: str, query: Query, codes: CodesRead, codings: CodingsByDocument
) -> int:
    """Store codings in place of what that coder said of these codes in the query's documents."""
    with study.db.transaction(write=True):
        coder, main = study.coders.ensure(name, "model"), study.rounds.main()
        kept = _of_other_codes(study, coder, query, codes)
        study.readings.discard(coder, query)
        stamps = codes.coverage()

        def merged(document: Document) -> WholeReading:
            reading = kept.get(document.id) or WholeReading(document, coder, main)
            if document.id in codings:
                reading.covers = coverage.union(reading.covers, stamps)
                reading.codings += codings[document.id]
            return reading

        study.readings.add(map(merged, study.documents.each(sorted({*codings, *kept}))))
    return sum(map(len, codings.values()))


def _of_other_codes(
    study: Study, coder: Coder, query: Query, codes: CodesRead
) -> dict[int, WholeReading]:
    """What is left of the coder's readings without these codes, by document."""
    tree = codes.tree
    replaced_ids = {code.id for code in codes.replaced}
    others = [code for code in tree if code.id not in replaced_ids and not code.is_group]
    if all(code.retired or code.probe for code in others):
        return {}

    @cache
    def remaining(stamps: str) -> str:
        covered = [code for code in others if coverage.covers(stamps, code, tree)]
        return coverage.derived(covered, [stamps], tree)

    # A parent's verdict rests on its children's codings.
    outdated = {meaning(above, tree) for code in codes.replaced for above in tree.counted_in(code)}
    return {
        reading.document.id: replace(
            reading,
            twin_verdicts=as_stored(
                pair for pair in from_stored(reading.twin_verdicts) if pair.code not in outdated
            ),
            covers=remaining(reading.covers),
            codings=[coding for coding in reading.codings if coding.code_id not in replaced_ids],
        )
        for reading in study.readings.matching(query, t.readings.c.coder_id == coder.id)
        if remaining(reading.covers)
    }


def store(
    study: Study,
    name: str,
    query: Query,
    codes: CodesRead,
    codings: CodingsByDocument,
    how: str = "",
    *,
    begun_after: str,
    swap_test: SwapTest | None = None,
) -> str:
    """Store a whole run, log it, and say what it made.

    It may have read the old words of a text that was corrected after the correction `begun_after`.
    """
    with study.db.transaction(write=True):
        corrected = study.documents.corrected(since=begun_after)
        outdated = {document.id: document.name for document in corrected if document.id in codings}
        if outdated:
            query = query.narrowed(t.documents.c.id.not_in(outdated))
            codings = {key: made for key, made in codings.items() if key not in outdated}
        made = count(replace_readings(study, name, query, codes, codings), "coding")
        if swap_test:
            swap_test.store(study.coders.named(name), codes.covered(), codings)
        summary = f"{name} (model) made {made} in {count(len(codings), 'document')}{how}"
        study.history.summarise(f"autocode: {summary}")
    if outdated:
        summary += (
            f".\nLeft out, as corrected while it ran: {listed(outdated.values())}. Run it again"
        )
    return summary + "."


def already_read(study: Study, coder: Coder, codes: Sequence[Code]) -> set[int]:
    """The documents that a coder has finished with all of these codes before it."""
    tree = study.codebook.tree()
    coverages = [
        stamps
        for stamps in study.readings.coverages(t.readings.c.coder_id == coder.id)
        if all(coverage.covers(stamps, code, tree) for code in codes)
    ]
    return study.readings.documents_finished(coder, coverages)


def dealt(texts: Mapping[int, str], seed: int) -> list[list[int]]:
    """Shuffled keys, with those of one text together, so no model is tried on its own examples."""
    ids_by_text = defaultdict(list)
    for key, text in texts.items():
        ids_by_text[text.strip()].append(key)
    return random.Random(seed).sample(list(ids_by_text.values()), len(ids_by_text))
