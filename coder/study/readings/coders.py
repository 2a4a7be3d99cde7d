"""The people and the models who code."""

from collections.abc import Sequence
from dataclasses import asdict

from coder.display import joined
from coder.doors import by_door
from coder.errors import CoderError, listed
from coder.study.readings.instruments import Instrument, distinct, first_difference, instruments_of
from coder.study.store import tables as t
from coder.study.store.database import Database
from coder.study.store.names import fold
from coder.study.store.tables import Coder

CONSENSUS = "consensus"


def coder_uuid(name: str) -> str:
    return t.uuid_of("coder", fold(name))


class Coders:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> list[Coder]:
        """People first, then models, each by name. The consensus is nobody."""
        coders = self._db.load(Coder, t.coders.c.kind != CONSENSUS)
        return sorted(coders, key=lambda coder: (coder.is_model, fold(coder.name)))

    def find(self, name: str) -> Coder | None:
        return self._db.find(Coder, t.coders.c.uuid == coder_uuid(name))

    def named(self, name: str) -> Coder:
        if coder := self.find(name):
            return coder
        names = [coder.name for coder in self.all()]
        raise CoderError(f"There is no coder {name}. Use {listed(names)}.")

    def ensure(self, name: str, kind: str = "person") -> Coder:
        """The coder of this name, added if new. A person and a model never share a name."""
        name = " ".join(name.split())
        if not name:
            raise CoderError("A coder needs a name.")
        if (fold(name) == CONSENSUS) != (kind == CONSENSUS):
            raise CoderError(f"The name {CONSENSUS} is for reconciled readings, and only for them.")
        if not self.find(name):
            with self._db.transaction(write=True):
                if not self.find(name):
                    uuid, position = coder_uuid(name), self._db.next_position(t.coders)
                    row = {"uuid": uuid, "name": name, "kind": kind, "position": position}
                    self._db.insert_many(t.coders, [row])
        coder = self.named(name)
        if coder.kind != kind:
            raise CoderError(f"{coder.name} is a {coder.kind} in this study. Use another name.")
        return coder

    def models(self) -> list[Coder]:
        """The model coders. A repeat or a source is none of its own, and counts only if named."""
        return [coder for coder in self.all() if coder.is_model and not coder.stands_behind]

    def sources(self, name: str) -> list[Coder]:
        """The model coders whose readings were reconciled into this one's."""
        return [coder for coder in self.all() if coder.reconciled_into == name]

    def repeats(self, name: str) -> list[Coder]:
        """The coders that are this language-model coder, asked again."""
        return [coder for coder in self.all() if coder.repeat_of == name]

    def check_model(
        self, name: str, model: str, instruments: Sequence[Instrument] = (), repeat_of: str = ""
    ) -> None:
        """Refuse a name that stands for another model or way of asking, lest readings mix."""
        if not (coder := self.find(name)):
            return
        if coder.model not in ("", model):
            raise CoderError(f"The coder {name} is {coder.model}. {another_name(model)}")
        if coder.repeat_of != repeat_of:
            role = f"a repeat of {coder.repeat_of}" if coder.repeat_of else "no repeat"
            raise CoderError(f"The coder {name} is {role}. {another_name()}")
        if difference := first_difference([*instruments_of(coder), *instruments]):
            raise CoderError(
                f"The coder {name} has read with {difference}, and this run would not.\n"
                f"One name is one instrument. {another_name()}"
            )

    def record_model(
        self, name: str, model: str, instruments: Sequence[Instrument], repeat_of: str
    ) -> None:
        """Keep what is behind a language-model coder, who is added if new."""
        with self._db.transaction(write=True):
            self.check_model(name, model, instruments, repeat_of)
            coder = self.ensure(name, "model")
            used = list(map(asdict, distinct([*instruments_of(coder), *instruments])))
            update = t.coders.update().filter_by(id=coder.id)
            self._db.execute(update.values(model=model, instruments=used, repeat_of=repeat_of))

    def record_source(self, name: str, reconciled_into: str) -> None:
        """Keep that one model coder's readings were reconciled into another's."""
        source, target = self.named(name), self.named(reconciled_into)
        if obstacle := self._obstacle_to_reconciling(source, target):
            raise CoderError(f"{source.name} can't be reconciled into {target.name}: {obstacle}.")
        update = t.coders.update().filter_by(id=source.id)
        self._db.execute(update.values(reconciled_into=target.name))

    def _obstacle_to_reconciling(self, source: Coder, target: Coder) -> str:
        for coder in (source, target):
            if not coder.is_model:
                return f"{coder.name} is no model, and people's readings have the {CONSENSUS}"
            if coder.repeat_of:
                return f"{coder.name} is only {coder.repeat_of} asked again"
        if source.id == target.id:
            return "they are one coder"
        if source.reconciled_into not in ("", target.name):
            return f"it is reconciled into {source.reconciled_into} already"
        if target.reconciled_into:
            return f"{target.name} is itself reconciled into {target.reconciled_into}"
        if earlier := self.sources(source.name):
            return f"it is itself reconciled from {joined([coder.name for coder in earlier])}"
        return ""

    def record_description(self, name: str, description: str) -> None:
        """Keep what a file says of a model coder. One name has one, lest readings mix."""
        coder = self.named(name)
        if not coder.is_model:
            raise CoderError(f"{coder.name} is no model, and only a model coder has a description.")
        if coder.description not in ("", description):
            raise CoderError(f"{coder.name} has another description already.")
        self._db.execute(t.coders.update().filter_by(id=coder.id).values(description=description))


def another_name(what: str = "this run") -> str:
    return f"Give {what} another {by_door('--name', 'name')}."
