"""Bringing back the work done in a handout, or in any other copy of the study."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import sqlalchemy as sa

from coder.display import count
from coder.errors import CoderError, listed
from coder.study import Study
from coder.study.readings.instruments import distinct, first_difference, instruments_of
from coder.study.store import tables as t
from coder.study.store.backups import back_up
from coder.study.store.changes import Change, Edit
from coder.study.store.database import batches
from coder.study.store.excluded_speech import set_excluded_speech_aside
from coder.study.store.history import CLEARED
from coder.study.store.integrity import problems
from coder.study.store.stale import reopen_consensus_on_new_body
from coder.study.team.bulk_work import BulkWork
from coder.study.team.heirs import Heirs
from coder.study.team.incoming import (
    Divergence,
    diverge,
    erased_documents,
    net_changes,
    recorded_changes,
    refuse_erasures,
    refuse_other_texts,
    with_their_work,
    without_purged,
)
from coder.study.team.levelling import level, take_earlier_wordings
from coder.study.team.model_coders import drop_readings_of_examples, erase_again, take_sources
from coder.study.team.pictures import refuse_other_pictures, take_new_pictures
from coder.study.team.reading_states import reading_changes
from coder.study.team.replaying import MergeOutcome, Replay
from coder.study.team.snapshot import snapshot
from coder.study.team.stale_consensus import finished_consensuses, reopen_stale


class _RollBack(Exception):
    """Ends the merge's transaction without keeping anything."""


def merge(study: Study, path: Path, *, keep: str = "", preview: bool = False) -> MergeOutcome:
    """Merge in one transaction, or not at all if conflicts remain or this is only a preview.

    `keep` settles a conflict for `ours` or `theirs`, where that loses nothing else.
    """
    study.rounds.refuse_in_handout("Merging")
    outcome = MergeOutcome()
    with snapshot(path) as other:
        if other.rounds.main().uuid != study.rounds.main().uuid:
            raise CoderError(f"{path} is another study, not a handout or a copy of this one.")
        with suppress(_RollBack), study.db.transaction(write=True) as connection:
            copies = diverge(study, other)
            if copies.their_actions:
                refuse_erasures(copies)
                copies = level(copies, outcome.notes)
                _Merge(copies, outcome, keep).run(connection)
                study.history.summarise(f"merge {path.name}" + (keep and f", keeping {keep}"))
            if preview or outcome.conflicts:
                raise _RollBack
            if copies.their_actions:
                _back_up_as_it_was(study)
    return outcome


def _back_up_as_it_was(study: Study) -> None:
    """A transaction is its thread's own, so another thread sees nothing of the merge yet."""
    with ThreadPoolExecutor() as outside:
        outside.submit(back_up, study.db, study.root, "merge").result()


class _Merge:
    def __init__(self, copies: Divergence, outcome: MergeOutcome, keep: str) -> None:
        self._copies = copies
        self._study = copies.ours
        self._outcome = outcome
        self._keep = keep
        self._logged = net_changes(copies.their_actions)
        self._heirs = Heirs(copies, self._logged.values())

    def run(self, connection: sa.Connection) -> None:
        refuse_other_texts(self._copies)
        refuse_other_pictures(self._study, self._copies.theirs)
        outcome = self._outcome
        outcome.actions.update(action.who for action in self._copies.their_actions)
        consensuses = finished_consensuses(self._study)
        left_out = self._study.parts.left_out()
        self._take_coders()
        changes = self._without_deleted_codes(self._incoming_changes())
        # A code's heir may be new, and must be here before anything moves to it.
        new_codes = [change for change in changes if change.table == "code" and not change.before]
        the_rest = [change for change in changes if change.table != "code" or change.before]
        replay = Replay(self._study, connection, outcome, self._keep)
        replay.make([*new_codes, *self._heirs.moves(), *the_rest])
        take_earlier_wordings(self._copies, changes)
        if any(change.table == t.documents.name for change in changes):
            take_new_pictures(self._study, self._copies.theirs)
        if any(change.table == t.calls.name for change in changes):
            erase_again(self._copies)
            outcome.notes += drop_readings_of_examples(self._study)
        self._free_shared_keys()
        self._check_codebook(changes)
        self._note_news(changes)
        if reopened := reopen_stale(self._copies, consensuses, changes, self._heirs):
            outcome.notes.append(
                f"The consensus is reopened in {count(reopened, 'document')}, "
                "since a reading behind it has changed."
            )
        self._follow_boundaries(connection, left_out)
        self._take_history()

    def _follow_boundaries(self, connection: sa.Connection, left_out_before: set[str]) -> None:
        """A boundary changes no coding, but decides which of everyone's codings count."""
        copies, notes = self._copies, self._outcome.notes
        corrected = {
            change.key["document_id"] for change in self._logged.values() if change.table == "aside"
        }
        if corrected:
            notes.append(f"The body's boundaries change in {count(len(corrected), 'document')}.")
        counted_again = set_excluded_speech_aside(self._study.db)
        left_out = self._study.parts.left_out()
        if lost := left_out - left_out_before:
            notes.append(f"Now outside the body, and not counted: {count(len(lost), 'coding')}.")
        if regained := left_out_before - left_out:
            notes.append(f"No longer outside the body: {count(len(regained), 'coding')}.")
        of_both_copies = recorded_changes([*copies.our_actions, *copies.their_actions])
        if reopened := reopen_consensus_on_new_body(
            copies.ours.db, Edit(connection), [*of_both_copies, *counted_again]
        ):
            notes.append(
                f"The consensus is reopened in {count(reopened, 'document')}, "
                "since a coded sentence has joined the body."
            )

    def _take_coders(self) -> None:
        """Each takes the earliest position that she has in any copy, whichever is merged first."""
        for theirs in self._copies.theirs.db.load(t.Coder):
            is_new = self._study.coders.find(theirs.name) is None
            ours = self._study.coders.ensure(theirs.name, theirs.kind)
            position = theirs.position if is_new else min(ours.position, theirs.position)
            model = ours.model or theirs.model
            if theirs.model not in ("", model):
                line = f"The coder {ours.name} is “{model}” here and “{theirs.model}” there."
                model = theirs.model if self._takes_theirs(line) else model
            description = ours.description or theirs.description
            if theirs.description not in ("", description) and self._takes_theirs(
                f"The coder {ours.name} has one description here and another there."
            ):
                description = theirs.description
            instruments = distinct([*instruments_of(ours), *instruments_of(theirs)])
            is_news = len(instruments) > len(ours.instruments)
            if is_news and (difference := first_difference(instruments)):
                self._takes_theirs(
                    f"The coder {ours.name} read with {difference} in only one copy. "
                    "Whichever side is kept, the methods will say that its readings are mixed."
                )
            update = t.coders.update().filter_by(id=ours.id)
            self._study.db.execute(
                update.values(
                    position=position,
                    model=model,
                    instruments=list(map(asdict, instruments)),
                    repeat_of=ours.repeat_of or theirs.repeat_of,
                    description=description,
                )
            )
        take_sources(self._copies, self._takes_theirs)

    def _takes_theirs(self, conflict: str) -> bool:
        """Report a conflict, or the side that was asked to settle it."""
        if self._keep:
            self._outcome.notes.append(f"Keeping {self._keep}. {conflict}")
        else:
            self._outcome.conflicts.append(conflict)
        return self._keep == "theirs"

    def _incoming_changes(self) -> list[Change]:
        bulk = BulkWork(self._copies, self._logged, self._heirs)
        unlisted = bulk.changes
        for model, replacement in sorted(bulk.rival_runs.items()):
            documents = count(sum(change.table == "reading" for change in replacement), "document")
            if self._takes_theirs(
                f"The runs of {model} (model) here and there differ in {documents}."
            ):
                unlisted += replacement
        readings = list(reading_changes(self._copies, self._logged))
        imported = [change for change in readings if change.row_key not in self._logged]
        self._check_rounds_are_open(without_purged(self._copies, [*unlisted, *imported]))
        logged = [
            change
            for change in self._logged.values()
            if change.table != "reading" or change.after is None
        ]
        # Tables come before those that refer to them. Within one, bulk rows precede their edits.
        rank = {table.name: index for index, table in enumerate(t.metadata.sorted_tables)}
        changes = sorted([*unlisted, *readings, *logged], key=lambda change: rank[change.table])
        return list(self._heirs.following(without_purged(self._copies, changes)))

    def _check_rounds_are_open(self, unlisted: Iterable[Change]) -> None:
        readings = {change.values.get("reading_id", change.key.get("uuid")) for change in unlisted}
        rounds = sa.select(t.rounds.c.uuid).join(t.readings).distinct()
        worked_in = {
            round
            for uuids in batches(readings)
            for round in self._copies.theirs.db.column(rounds.where(t.readings.c.uuid.in_(uuids)))
        }
        worked_in |= {action.round for action in self._copies.their_actions}
        self._outcome.conflicts += [
            f"The round {round.name} is closed. Reopen it to take this work."
            for round in self._study.rounds.all()
            if round.closed and round.uuid in worked_in
        ]

    def _without_deleted_codes(self, changes: list[Change]) -> list[Change]:
        """Work with a code that was deleted here is a conflict that no side can be kept in."""
        names = sa.select(t.codes.c.uuid, t.codes.c.name)
        deleted = self._copies.theirs.db.mapping(names)
        added = [
            change.key["uuid"] for change in changes if change.table == "code" and not change.before
        ]
        for code in (*self._study.db.mapping(names), *added):
            deleted.pop(code, None)
        kept, applied = [], set()
        for change in changes:
            code = change.values.get("code_id")
            if code not in deleted:
                kept.append(change)
            elif change.after is not None and change.table != "dismissal":
                applied.add(deleted[code])
        self._outcome.conflicts += [
            f"The code {name} was deleted here, and applied there. "
            "Undo the deletion here, or merge or delete the code there."
            for name in sorted(applied)
        ]
        return kept

    def _free_shared_keys(self) -> None:
        """Of two codes with one key, the same one loses it whichever copy is merged first."""
        taken = set()
        for code in self._study.db.load(t.Code, t.codes.c.key != "", order=[t.codes.c.uuid]):
            if code.key in taken:
                self._study.db.execute(t.codes.update().filter_by(id=code.id).values(key=""))
            taken.add(code.key)

    def _check_codebook(self, changes: list[Change]) -> None:
        conflicts = self._outcome.conflicts
        conflicts += [
            f"The code {change.values['name']} was merged into one code here, and into another "
            "there. Undo one of the two."
            for change in changes
            if change.table == "code" and change.key["uuid"] in self._heirs.disputed()
        ]
        groups = sa.select(t.codes.c.name).join(t.codings).where(t.codes.c.kind == "group")
        if applied_groups := sorted(self._study.db.column(groups.distinct())):
            conflicts += [
                f"The code {name} was made a group in one copy, and applied in the other. "
                "Make it a tag again, or give its codings another code."
                for name in applied_groups
            ]
        else:
            conflicts += [f"After it, {problem}." for problem in problems(self._study.db, changes)]

    def _note_news(self, changes: list[Change]) -> None:
        codes = [change for change in changes if change.table == "code"]
        added = [change.values["name"] for change in codes if change.before is None]
        memos = sum(
            change.table == "memo" or bool((change.after or {}).get("memo")) for change in changes
        )
        notes = self._outcome.notes
        if added:
            notes.append(f"New codes: {listed(added)}.")
        if edited := len(codes) - len(added):
            notes.append(f"Codes edited: {edited}.")
        if memos:
            notes.append(f"Memos changed: {memos}.")

    def _take_history(self) -> None:
        """An action on a document that was erased here comes cleared, as it may hold the words."""
        erased = with_their_work(self._copies.theirs, erased_documents(self._study))
        entries, is_any_cleared = [], False
        for action in self._copies.their_actions:
            entry = action.model_dump(exclude={"id"})
            changes = recorded_changes([action])
            if action.document in erased or any(change.refers_to(erased) for change in changes):
                entry |= CLEARED
                is_any_cleared = True
            entries.append(entry)
        self._study.db.insert_many(t.actions, entries)
        if is_any_cleared:
            self._outcome.notes.append(
                "Work on purged documents is left out. Memos on redacted ones come as they were "
                "written, so check them."
            )
