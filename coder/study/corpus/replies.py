"""The provenance of generated documents."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from coder.display import count
from coder.errors import CoderError, listed
from coder.study.corpus.about import ABOUT, ABOUT_KIND, replies_about
from coder.study.corpus.documents import Documents, Text
from coder.study.corpus.query import Query, has, value_of
from coder.study.store import tables as t
from coder.study.store.changes import Values
from coder.study.store.database import Database
from coder.study.store.history import now
from coder.study.store.tables import DesignRun, Document, Provenance

_SOURCE = ("design", "model", "trial", "turn")
_ANSWERED = sa.select(t.provenance.c.document_id).filter_by(
    **{column: sa.bindparam(column) for column in _SOURCE}
)
_TAKEN = sa.select(t.documents.c.id).where(t.documents.c.name == sa.bindparam("name"))


class StoredReply(NamedTuple):
    model: str
    trial: str
    turn: int
    request: dict[str, Any]
    text: str
    """For a picture, its SHA-256."""
    repeat: str | None
    item: str | None
    image: str | None
    about: str | None


def messages_of(request: Mapping[str, Any]) -> list[dict[str, Any]]:
    """What a stored request says to the model. One for a picture has only a prompt."""
    if "prompt" in request:
        return [{"role": "user", "content": request["prompt"]}]
    return list(request.get("messages", []))


def settings_of(request: Mapping[str, Any]) -> dict[str, Any]:
    """The rest of a stored request."""
    return {name: value for name, value in request.items() if name not in ("messages", "prompt")}


class Replies:
    def __init__(self, db: Database, documents: Documents) -> None:
        self._db = db
        self._documents = documents

    def keep(self, text: Text, names: Sequence[str], provenance: Mapping[str, object]) -> str:
        """Store a reply under the first of these names that is free, and return that name."""
        with self._db.transaction(write=True) as connection:
            if connection.scalar(_ANSWERED, {column: provenance[column] for column in _SOURCE}):
                raise CoderError(f"Another run of {provenance['design']} is going. Let it finish.")
            name = next(name for name in names if not connection.scalar(_TAKEN, {"name": name}))
            document_id = self._documents.add_reply(replace(text, name=name))
            connection.execute(
                t.provenance.insert(), {**provenance, "document_id": document_id, "at": now()}
            )
        return name

    def log_run(self, model: str, source: Values, trial_keys: Set[str], turns: int) -> None:
        """Record a design as a model is answering it, with all the trials that it was given."""
        of_design = {"design": source["name"], "model": model}
        answered = self._db.column(sa.select(t.provenance.c.trial).filter_by(**of_design))
        trials = len({*answered, *trial_keys})
        sizes = {"trials": trials, "replies": trials * turns}
        self._db.insert_many(t.design_runs, [of_design | sizes | {"at": now(), "source": source}])

    def sizes(self) -> dict[tuple[str, str], tuple[int, int]]:
        """For each design and model, how many trials have a reply, and how many replies."""
        source = t.provenance.c
        counts = sa.func.count(source.trial.distinct()), sa.func.count()
        query = sa.select(source.design, source.model, *counts)
        rows = self._db.rows(query.group_by(source.design, source.model))
        return {(design, model): (trials, replies) for design, model, trials, replies in rows}

    def first_stored_at(self) -> str:
        first = sa.select(t.provenance.c.at).order_by(t.provenance.c.document_id).limit(1)
        return next(iter(self._db.column(first)), "")

    def runs(self) -> list[DesignRun]:
        """Oldest first."""
        return self._db.load(DesignRun, order=[t.design_runs.c.at, t.design_runs.c.id])

    def of(self, document_id: int) -> Provenance | None:
        return self._db.find(Provenance, t.provenance.c.document_id == document_id)

    def about(self, document: Document) -> list[Document]:
        """The replies about a document, and those about any of them."""
        family = [document]
        for member in family:
            is_new = t.documents.c.id.not_in([known.id for known in family])
            family += self._documents.each(
                self._documents.ids(replies_about(member.name).narrowed(is_new))
            )
        return family[1:]

    def orphans_note(self, query: Query) -> list[str]:
        """A merge may bring replies about a document that was excluded or purged here."""
        if not self._documents.values(ABOUT_KIND):
            return []
        about = t.variables.c
        counted = sa.select(t.documents.c.name).where(Query().included().matches()).correlate(None)
        orphans = sa.select(about.document_id).where(
            about.name == ABOUT, about.value.not_in(counted)
        )
        is_orphan = has(ABOUT_KIND) & t.documents.c.id.in_(orphans)
        if not (ids := self._documents.ids(query.included().narrowed(is_orphan))):
            return []
        return [
            f"Not left out: {count(len(ids), 'reply', 'replies')} about excluded or missing "
            f"documents ({listed(sorted(self._documents.names(ids).values()))})."
        ]

    def made_by(self, design: str) -> list[StoredReply]:
        """Each has the text that the model wrote, whatever has been corrected in it since."""
        as_written = {
            document.id: list(self._documents.wordings(document))[-1].text
            for document in self._documents.corrected()
        }
        source = t.provenance.c
        content = sa.func.coalesce(t.pictures.c.digest, t.documents.c.text)
        query = (
            sa.select(source.model, source.trial, source.turn, source.request, content)
            .add_columns(*map(value_of, ("repeat", "item", "image", ABOUT)), source.document_id)
            .select_from(t.provenance.join(t.documents).outerjoin(t.pictures))
            .where(source.design == design)
        )
        return [
            StoredReply._make(reply)._replace(text=as_written[key])
            if key in as_written
            else StoredReply._make(reply)
            for *reply, key in self._db.stream(query)
        ]

    def prompts(self, ids: Sequence[int]) -> dict[int, str]:
        """All that the user said before each document, or else its variable `prompt`."""
        source, variable = t.provenance.c, t.variables.c
        imported = sa.select(variable.document_id, variable.value).filter_by(name="prompt")
        prompts = self._db.mapping(imported.where(variable.document_id.in_(ids)))
        requests = sa.select(source.document_id, source.request).where(source.document_id.in_(ids))
        for document_id, request in self._db.rows(requests):
            messages = messages_of(request)
            contents = [
                message["content"] for message in messages if message["role"] != "assistant"
            ]
            # A message with a picture is a list of parts, with its text first.
            prompts[document_id] = "\n".join(
                content if isinstance(content, str) else content[0]["text"] for content in contents
            )
        return prompts

    def supply(self, design: str, variables: Mapping[str, Mapping[str, str]]) -> None:
        """Give the documents of these trials any of these variables that they lack."""
        source = t.provenance.c
        replies = sa.select(source.document_id, source.trial).filter_by(design=design)
        with self._db.transaction(write=True):
            for name in {name for values in variables.values() for name in values}:
                lacking = self._db.rows(replies.join(t.documents).where(~has(name)))
                rows = [
                    {"document_id": document_id, "name": name, "value": value}
                    for document_id, trial in lacking
                    if (value := variables.get(trial, {}).get(name))
                ]
                self._db.insert_many(t.variables, rows)

    def records(self, query: Query) -> Iterator[Values]:
        """The provenance of each of these documents that has any, with the document's name."""
        columns = [column for column in t.provenance.c if column.name != "document_id"]
        records = sa.select(t.documents.c.name.label("document"), *columns).join(t.provenance)
        for row in self._db.stream(records.where(query.matches()).order_by(t.documents.c.id)):
            yield row._asdict()
