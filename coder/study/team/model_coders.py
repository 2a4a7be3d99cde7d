"""What a merge must do for model coders, once the other copy's rows are in."""

from collections.abc import Callable, Iterator

from coder.display import count
from coder.errors import CoderError
from coder.study import Study
from coder.study.corpus.query import Query
from coder.study.readings.calls import Erasure
from coder.study.readings.instruments import instruments_of
from coder.study.store import tables as t
from coder.study.store.tables import Document
from coder.study.team.incoming import Divergence, erased_documents


def erase_again(copies: Divergence) -> None:
    """The other copy's calls were made with the words that have been erased here."""
    for uuid in erased_documents(copies.ours):
        is_it = t.documents.c.uuid == uuid
        here, there = (study.db.find(Document, is_it) for study in (copies.ours, copies.theirs))
        if there:
            copies.ours.calls.erase(Erasure(uuid, there.text, here.text if here else ""))


def take_sources(copies: Divergence, takes_theirs: Callable[[str], bool]) -> None:
    """Which coders were reconciled into which. Two sound copies may still contradict each other."""
    coders, column = copies.ours.coders, t.coders.c
    for theirs in copies.theirs.coders.all():
        if not theirs.reconciled_into:
            continue
        source, target = (coders.named(name).name for name in (theirs.name, theirs.reconciled_into))
        try:
            coders.record_source(source, target)
        except CoderError as error:
            if takes_theirs(f"There, {source} is reconciled into {target}. Here, {error}"):
                in_the_way = column.name.in_([source, target]) | (column.reconciled_into == source)
                update = t.coders.update().where(in_the_way)
                copies.ours.db.execute(update.values(reconciled_into=""))
                coders.record_source(source, target)


def drop_readings_of_examples(study: Study) -> Iterator[str]:
    """One copy's run may have read the other's examples, which can then test neither."""
    for coder in study.coders.all():
        examples = {uuid for used in instruments_of(coder) for uuid in used.examples}
        query = Query((t.documents.c.uuid.in_(examples),))
        if read := study.readings.states(coder, study.rounds.main(), study.documents.ids(query)):
            study.readings.discard(coder, query)
            yield f"Left out: {count(len(read), 'reading')} by {coder.label} of its own examples."
