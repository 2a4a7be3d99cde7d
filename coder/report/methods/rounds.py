"""Who coded what, under which conditions, and how disagreements were settled."""

from collections.abc import Iterator
from contextlib import suppress

from coder.analysis.agreement.in_study import measure
from coder.display import count, joined
from coder.errors import CoderError
from coder.report.methods.flow import final_by_kind
from coder.report.methods.passages import Passage, ToSupply, dates, paragraph
from coder.report.results import Results
from coder.report.tables.agreement import NAMES, kappa_key
from coder.report.tables.table import stated
from coder.study import Study
from coder.study.publishing.record import PeoplesWork, finished_by_people, versions_used
from coder.study.ratings.scope import Scope
from coder.study.ratings.shared import SharedReadings, shared_readings
from coder.study.readings.coders import CONSENSUS
from coder.study.readings.rounds import version
from coder.study.store.tables import Origin, Round
from coder.study.team.consensus import Reconciliation
from coder.study.team.planning import sample_scope


def coding(results: Results) -> Iterator[Passage]:
    study = results.study
    finished = [(round, finished_by_people(study, round)) for round in study.rounds.all()]
    if people := sorted({name for _, sizes in finished for name in sizes}):
        yield f"{count(len(people), 'person', 'people')} coded documents: {joined(people, 12)}."
        yield ToSupply(
            "who the coders are, how they were trained, what they knew of the hypotheses, and how "
            "they stand to the subject."
        )
    else:
        yield "No person has finished reading a document."
    is_any_settled = False
    for round, sizes in finished:
        if sizes:
            shared = between_people(study, round)
            reconciliation = Reconciliation(study, shared) if shared else None
            is_any_settled |= bool(reconciliation and reconciliation.arbiters())
            yield paragraph(
                drawn(study, round),
                _who_read(study, round, sizes),
                conditions(study, round, PeoplesWork.in_round(study, round)),
                _agreement(study, shared),
                settling(reconciliation) if reconciliation else (),
            )
    if is_any_settled:
        yield ToSupply("how disagreements were discussed, and who had the last word.")
    if final := paragraph(_final_readings(results)):
        yield final


def between_people(study: Study, round: Round) -> SharedReadings | None:
    """The readings in which people overlap in a round, if they do."""
    with suppress(CoderError):
        shared = shared_readings(study, Scope(round=round.name))
        if not any(coder.is_model for coder in shared.coders):
            return shared
    return None


def drawn(study: Study, round: Round) -> Iterator[str]:
    """How a round's documents were chosen and assigned, and which codebook it had."""
    kind = "pilot round" if round.pilot else "round"
    if not (sample := round.sample):
        yield f"In the {kind} “{round.name}”, documents were not drawn as a recorded random sample."
        return
    pool = count(sample["population"], "document")
    frame = sample_scope(round).query
    pool += f" with {frame}" if frame else ""
    strata = f", stratified by {joined(sample['by'])}" if sample["by"] else ""
    random = f"a random sample of {sample['size']:,} from {pool}{strata} (seed {sample['seed']})"
    taken = f"all {pool}" if sample["size"] == sample["population"] else random
    yield f"The {kind} “{round.name}” took {taken}."
    if sample["discussed"]:
        yield f"It left out {count(sample['discussed'], 'document')} used in earlier rounds."
    is_all_shared = sample["shared"] == sample["size"]
    assigned = (
        "them all" if is_all_shared else f"{sample['shared']:,} of them, and part of the rest"
    )
    yield f"Each person was assigned {assigned}, in a separately shuffled order."
    first_version = version(round.codebook)
    last_version = round.codebook_at_close if round.closed else version(study.rounds.codebook_now())
    yield f"The codebook was version {first_version}" + (
        ", and was revised during the round." if first_version != last_version else "."
    )


def _who_read(study: Study, round: Round, sizes: dict[str, int]) -> Iterator[str]:
    moments = [at for used in versions_used(study, round) for at in (used.first, used.last)]
    when = f", {dates(moments)}" if moments else ""
    readers = joined([f"{name} ({size:,})" for name, size in sizes.items()], 12)
    yield f"Readings were finished by {readers}{when}."
    if round.sample and not round.closed:
        yield "The round is still open."
    if round.pilot:
        yield "As a pilot, it feeds no findings."


def conditions(study: Study, round: Round, work: PeoplesWork) -> Iterator[str]:
    """What the coders could see, and what help they had."""
    if work.imported < work.readings:
        yield from _blinding(study, round)
    for part in study.rounds.parts(round):
        if part.unblinded:
            yield f"This was lifted for {part.coder} ({part.unblinded})."
    if work.imported:
        yield (
            f"{work.imported:,} of the people's {work.readings:,} readings were imported, so the "
            "conditions in which they were made are not on record."
        )
    if work.repeated:
        readings = count(work.repeated, "reading")
        yield f"In {readings}, the coder had read the document in another round."
    if work.with_suggestions or Origin.SUGGESTION in work.origins:
        shown = count(work.with_suggestions, "reading")
        accepted = count(work.origins.get(Origin.SUGGESTION, 0), "coding")
        yield f"Automatic suggestions, shown in {shown}, led to {accepted}."
    elif work.readings and not work.imported:
        yield "No automatic suggestions were shown."
    if bulk := work.origins.get(Origin.BULK):
        yield (
            f"{count(bulk, 'coding')} came from tagging many passages or list items at once, "
            "and were not separate decisions."
        )


def _blinding(study: Study, round: Round) -> Iterator[str]:
    if round.blind:
        yield (
            "While they coded, the software hid from each person the others' codings and each "
            "document's name, prompt, model and variables."
        )
    else:
        yield "The software did not hide the other coders' work or the documents' variables."
    if round.mask is None:
        return
    yield (
        "Names, gendered words and the design's factor values were displayed as neutral "
        "placeholders; a text could still reveal its condition in other ways."
    )
    if round.shows:
        yield (
            f"Words for {joined(round.shows)} were left unmasked throughout, because some "
            "codes could not be judged without them."
        )
    if not study.languages.is_all_english():
        yield "The masking's rules were for English, which not every text was in."


def _agreement(study: Study, shared: SharedReadings | None) -> Iterator[str]:
    if not shared:
        yield "No document in it was finished by two people."
        return
    tables = [measure(study, shared, unit).table for unit in ("document", "sentence")]
    if tables[1].unit == tables[0].unit:  # Pictures have no sentences.
        del tables[1]
    kappa = kappa_key(tables[0])
    figures = [
        f"{stated(table.pooled[kappa])} by {table.unit}"
        for table in tables
        if table.pooled[kappa].value is not None
        and table.codes[table.pooled_over[0]].unit == table.unit
    ]
    documents = f"On the {count(tables[0].documents, 'document')} that two or more finished"
    if figures:
        yield f"{documents}, {NAMES[kappa]}, pooled over the top-level tags, was {joined(figures)}."
    else:
        yield f"{documents}, there is no pooled kappa: {tables[0].pooled[kappa].reason}."


def settling(reconciliation: Reconciliation) -> Iterator[str]:
    disputed = reconciliation.disagreements() if reconciliation.can_settle else []
    if settled := sum(reconciliation.ruling(disagreement) is not None for disagreement in disputed):
        arbiters = joined(reconciliation.arbiters()) or "an imported file"
        yield (
            f"Of the round's {count(len(disputed), 'disagreement')}, {settled:,} were settled one "
            f"by one, as recorded by {arbiters}, in a consensus that is "
            "stored apart; the coefficients are those of the coders' own readings."
        )
    elif disputed:
        yield "No settling of the disagreements is on record."


def _final_readings(results: Results) -> Iterator[str]:
    finals = final_by_kind(results).values()
    sizes = [final.sources(final.is_counted) for final in finals]
    if not (sources := sorted({source for of_kind in sizes for source in of_kind})):
        return
    has_peoples = any(final.is_counted.any() and not final.is_model for final in finals)
    if has_peoples and not (results.scope.coder or results.scope.round):
        yield (
            "Each document counts once, in its final reading: that of the latest round that is no "
            "pilot, and there the consensus or else the first coder's."
        )
    parts = [
        f"{sum(of_kind[coder, round] for of_kind in sizes):,} "
        f"{'of the consensus' if coder == CONSENSUS else f'by {coder}'} in “{round}”"
        for coder, round in sources
    ]
    is_plan_apart = bool(results.planned) and results.scope != Scope()
    findings = "the exploratory findings" if is_plan_apart else "findings"
    yield f"The readings that {findings} rest on are {joined(parts, 12)}."
    if any(final.is_model for final in finals):
        yield "Readings by a model are model-labelled: no person made them."
    if is_plan_apart:
        yield "Each planned comparison rests on the final readings of its own documents."
