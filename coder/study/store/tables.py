"""The schema. Keys are integers; a row that travels between copies of a study has a UUID too."""

from enum import StrEnum
from functools import cached_property
from typing import Any
from uuid import NAMESPACE_OID, uuid4, uuid5

from sqlalchemy import JSON, BigInteger, Index, String, UniqueConstraint, text
from sqlmodel import Field, Relationship, SQLModel

from coder.errors import CoderError
from coder.study.store.names import fold
from coder.text.parts import OF_TRANSCRIPTS, Part, Stretch, blanked
from coder.text.rewording import Rewording, Splice
from coder.text.spans import touching

metadata = SQLModel.metadata
metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "ix": "ix_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
}

EXCLUDED = "excluded_because"
"""The variable that keeps a document, or a speaker, out of figures. As one, it is exported."""


def new_uuid() -> str:
    return uuid4().hex


def uuid_of(*identity: object) -> str:
    """The UUID of a row that every copy of a study must recognise as the same one."""
    return uuid5(NAMESPACE_OID, "\n".join(map(str, identity))).hex


class Kind(StrEnum):
    STORY = "story"
    WORDS = "words"
    ANSWER = "answer"
    TEXT = "text"
    PICTURE = "picture"


TEXT_KINDS = tuple(kind for kind in Kind if kind != Kind.PICTURE)
PICTURE_MARK = "▣"
"""The text, and the one sentence, of every picture. So a tag on one is a span like any other."""


class Origin(StrEnum):
    MANUAL = "manual"
    SUGGESTION = "suggestion"
    IMPORTED = "imported"
    BULK = "bulk"
    MODEL = "model"
    AGREED = "agreed"


class Travelling(SQLModel):
    id: int = Field(default=None, primary_key=True)
    uuid: str = Field(default_factory=new_uuid, unique=True)


class Aside(SQLModel, table=True):
    """A stretch of a reply, or of a transcript, that is not its body.

    A sentence that a person took into the body has a row of the part `body`, to keep it there.
    """

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    start: int = Field(primary_key=True)
    end: int
    part: str


class Document(Travelling, table=True):
    __table_args__ = (Index("ix_document_id", "id"),)  # Lists the keys without reading the texts.

    name: str = Field(unique=True)
    kind: str
    sentences: list[list[int]] = Field(sa_type=JSON)  # Those of every part.
    text: str
    language: str = Field("", index=True)  # An ISO 639 code. Empty for the study's.
    aside_rows: list[Aside] = Relationship(
        sa_relationship_kwargs={"lazy": "selectin", "viewonly": True, "order_by": "Aside.start"}
    )

    @property
    def is_picture(self) -> bool:
        """A picture that a model refused to draw is none, but an empty reply of that kind."""
        return self.kind == Kind.PICTURE and bool(self.text)

    def need_words(self, activity: str) -> None:
        if self.is_picture:
            raise CoderError(f"{activity} needs words, and this document is a picture.")

    @cached_property
    def asides(self) -> list[Stretch]:
        """All that is not counted, in order. Where two copies' overlap, the later gives way."""
        asides: list[Stretch] = []
        for start, end, part in self.stretches:
            reached = asides[-1].end if asides else 0
            if part != Part.BODY and end > reached:
                asides.append(Stretch(max(start, reached), end, part))
        return asides

    @cached_property
    def remarks(self) -> list[Stretch]:
        """Its frame, its reasoning or its header, which a blind round hides."""
        return [aside for aside in self.asides if aside.part not in OF_TRANSCRIPTS]

    @cached_property
    def stretches(self) -> list[Stretch]:
        """Its asides, and the sentences that a person took into the body."""
        return [Stretch(row.start, row.end, row.part) for row in self.aside_rows]

    @cached_property
    def body(self) -> str:
        """The text that counts. The asides are blanked out, so offsets are those of `text`."""
        return blanked(self.text, (aside.span for aside in self.asides))

    @cached_property
    def body_sentences(self) -> list[list[int]]:
        return [span for span in self.sentences if self.part_of(*span) == Part.BODY]

    def part_of(self, start: int, end: int) -> str:
        """The part of a sentence or a coding. One that reaches into the body is in the body."""
        reached = start
        for index in touching(self.asides, (start, max(end, start + 1))):
            aside = self.asides[index]
            if aside.start > reached:
                break
            reached = aside.end
            if reached >= end:
                return aside.part
        return Part.BODY


class PictureFile(SQLModel, table=True):
    """The file of a document that is a picture. It never changes."""

    __tablename__ = "picture"

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    format: str
    digest: str  # The SHA-256 of the content.
    content: bytes  # Last, so that SQLite reads the other columns without it.


class Correction(Travelling, table=True):
    """A change to a document's words. Undoing one adds another, so these lead back to each text."""

    document_id: int = Field(foreign_key="document.id", index=True)
    last_action: int  # Actions up to this key have offsets into the text as it was before.
    splices: list[list[Any]] = Field(sa_type=JSON)

    @property
    def rewording(self) -> Rewording:
        return Rewording(tuple(map(Splice._make, self.splices)))


class Variable(SQLModel, table=True):
    __table_args__ = (Index("ix_variable_value", "name", "value", "document_id"),)

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    name: str = Field(primary_key=True)
    value: str


class Speech(SQLModel, table=True):
    """A turn or a caption of a transcript, without the speaker's label."""

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    start: int = Field(primary_key=True)
    end: int
    speaker: str = Field(index=True)  # Empty in a caption that names nobody.
    time: str = ""  # When it begins, as HH:MM:SS.mmm.


class SpeakerVariable(SQLModel, table=True):
    __tablename__ = "speaker_variable"

    speaker: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    value: str


LANGUAGE = "language"
"""The name of the setting that holds the study's language."""


class Setting(SQLModel, table=True):
    """A choice that holds for the whole study, such as its language."""

    name: str = Field(primary_key=True)
    value: str


class StopWord(SQLModel, table=True):
    """A word that the user leaves out of word counts, or counts against its language's list."""

    __tablename__ = "stop_word"

    word: str = Field(primary_key=True)
    is_hidden: bool


class Declaration(SQLModel, table=True):
    """What a variable means, as a design, a format or the user has said."""

    design: str = Field(primary_key=True)  # Empty where it holds for any document.
    variable: str = Field(primary_key=True)
    role: str  # cluster


class Provenance(SQLModel, table=True):
    """How a generated document came to be."""

    __table_args__ = (UniqueConstraint("design", "model", "trial", "turn"),)

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    design: str
    model: str
    trial: str
    turn: int
    at: str
    request: dict[str, Any] = Field(sa_type=JSON)
    response: dict[str, Any] = Field(sa_type=JSON)


class DesignRun(Travelling, table=True):
    """That a model began to answer a design, whose file may since have changed or gone."""

    __tablename__ = "design_run"

    design: str
    model: str
    at: str
    trials: int  # Those that the model has answered once this run is whole, earlier runs' too.
    replies: int
    source: dict[str, Any] = Field(sa_type=JSON)  # The design, as its file would give it.


class Code(Travelling, table=True):
    name: str = Field(unique=True)
    parent_id: int | None = Field(default=None, foreign_key="code.id")
    position: int
    kind: str = "tag"  # Or group, choice or scale.
    levels: list[str] = Field(default_factory=list, sa_type=JSON)
    key: str = ""
    colour: str = ""
    definition: str = ""
    include: str = ""
    exclude: str = ""
    examples: list[str] = Field(default_factory=list, sa_type=JSON)
    cues: list[Any] = Field(default_factory=list, sa_type=JSON)
    # What it can't be judged without: gender, names, origin, or a variable's values.
    needs: list[str] = Field(default_factory=list, sa_type=JSON)
    retired: bool = False
    stamps: str  # See ratings/coverage.py.
    absorbed: list[str] = Field(default_factory=list, sa_type=JSON)  # Merged codes' UUIDs.
    # The `uuid`, `name` and `stamps` of each, to tell which readings predate it.
    absorbed_codes: list[dict[str, str]] = Field(default_factory=list, sa_type=JSON)
    probe: str = ""  # Set on the choice that holds people's rulings on this probe's answers.
    weight: float | None = None
    # For each variable, what each of its values multiplies the weight by.
    multiplier: dict[str, dict[str, float]] | None = Field(default=None, sa_type=JSON)

    @property
    def is_tag(self) -> bool:
        """Whether a coder can mark passages with it."""
        return self.kind == "tag"

    @property
    def is_group(self) -> bool:
        """Whether it only gathers the tags under it."""
        return self.kind == "group"

    @property
    def takes_value(self) -> bool:
        """Whether it is a choice or a scale, which rates a whole document."""
        return self.kind in ("choice", "scale")

    @property
    def allowed_values(self) -> list[str]:
        """What its codings may have as their value. A tag's is empty, and a group has none."""
        return [""] if self.is_tag else self.levels if self.takes_value else []


class Coder(Travelling, table=True):
    name: str = Field(unique=True)
    kind: str = "person"  # Or "model", or "consensus" for the one that holds consensus readings.
    position: int = 0  # In the order of joining the study. Names break a tie between copies.
    model: str = ""  # The language model behind a coder that asks one.
    # How it asks that model. See readings/instruments.py.
    instruments: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    repeat_of: str = ""  # The name of the coder that this one only asks again.
    reconciled_into: str = ""  # The name of the model coder that this one is a source of.
    description: str = ""  # Which model it is and how it was asked, as an imported file says.

    @property
    def stands_behind(self) -> str:
        """The model coder that speaks for this one, which then counts only where it is named."""
        return self.repeat_of or self.reconciled_into

    @property
    def order(self) -> tuple[int, str]:
        """Where she stands among the study's coders, which is the same in every copy."""
        return self.position, fold(self.name)

    @property
    def is_model(self) -> bool:
        return self.kind == "model"

    @property
    def label(self) -> str:
        return f"{self.name} (model)" if self.is_model else self.name


class Round(Travelling, table=True):
    """With no sample, a round is open to every coder and document, as `main` is."""

    name: str = Field(unique=True)
    position: int = 0  # In the order of starting. Names break a tie between copies.
    coder_order: list[str] = Field(default_factory=list, sa_type=JSON)  # UUIDs, once it is set.
    pilot: bool = False
    closed: bool = False
    blind: bool = False
    suggestions: bool = True
    # What to mask besides names and gendered words, each with its placeholder; None masks nothing.
    mask: dict[str, str] | None = Field(default=None, sa_type=JSON)
    shows: list[str] = Field(default_factory=list, sa_type=JSON)  # What codes needed unmasked.
    sample: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    codebook: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    codebook_at_close: str = ""
    handed_to: str = ""  # Set only in a handout.

    @property
    def order(self) -> tuple[int, str]:
        """Where it stands among the study's rounds, which is the same in every copy."""
        return self.position, fold(self.name)


class Seat(SQLModel, table=True):
    """A coder's part in a round."""

    round_id: int = Field(foreign_key="round.id", primary_key=True)
    coder_id: int = Field(foreign_key="coder.id", primary_key=True)
    position: int
    handed_out: bool = False
    unblinded: str = ""  # When, and why.


class Assignment(SQLModel, table=True):
    round_id: int = Field(foreign_key="round.id", primary_key=True)
    coder_id: int = Field(foreign_key="coder.id", primary_key=True)
    document_id: int = Field(foreign_key="document.id", primary_key=True)
    position: int


class Reading(Travelling, table=True):
    __table_args__ = (UniqueConstraint("round_id", "coder_id", "document_id"),)

    round_id: int = Field(foreign_key="round.id")
    coder_id: int = Field(foreign_key="coder.id")
    document_id: int = Field(foreign_key="document.id", index=True)
    finished: bool = False
    suggestions_shown: bool = False
    imported: bool = False
    covers: str = ""  # See ratings/coverage.py.
    twin_verdicts: str = ""  # See readings/twin_verdicts.py.


_IS_ACCEPTED = text("origin = 'suggestion'")


class Coding(Travelling, table=True):
    __table_args__ = (
        Index("ix_coding_reading_id", "reading_id", "code_id", "start", "end"),
        Index("ix_coding_code_id", "code_id", "reading_id"),
        Index(
            "ix_coding_accepted",
            "code_id",
            "reading_id",
            sqlite_where=_IS_ACCEPTED,
            postgresql_where=_IS_ACCEPTED,
        ),
    )

    reading_id: int = Field(foreign_key="reading.id")
    code_id: int = Field(foreign_key="code.id")
    start: int | None = None
    end: int | None = None
    value: str = ""
    origin: Origin = Field(default=Origin.MANUAL, sa_type=String)
    subject: str = ""
    memo: str = ""
    score: float | None = None  # A model's chance for a tag, or its unrounded rating.
    restated: str = ""  # In a ruling, the answer in the plain form that its probe can read.
    reason: str = ""  # Why a model says so. It is nobody's memo.


class Call(Travelling, table=True):
    """One request of a language-model coder's, and what came of it. It has no key or address."""

    __tablename__ = "model_call"

    document_id: int = Field(foreign_key="document.id", index=True)
    coder: str  # A name, since a run whose calls all fail makes no coder.
    at: str
    prompt: str  # This and `codebook` are versions.
    codebook: str
    # The UUIDs of the documents that are the last lines of the first message, one to a line.
    examples: list[str] = Field(sa_type=JSON)
    swapped: str  # In a call about a twin of the document, what was swapped.
    outcome: str  # valid, invalid, failed, cut, stopped, or check: a reply that wasn't read.
    problem: str
    served_model: str
    request: dict[str, Any] = Field(sa_type=JSON)
    response: dict[str, Any] = Field(sa_type=JSON)


class Dismissal(SQLModel, table=True):
    """A suggestion that the coder turned down."""

    reading_id: int = Field(foreign_key="reading.id", primary_key=True)
    code_id: int = Field(foreign_key="code.id", primary_key=True)
    start: int = Field(primary_key=True)
    end: int = Field(primary_key=True)


class Ruling(SQLModel, table=True):
    """That a disagreement was settled, and by whom. A whole document's has 0 for both ends."""

    reading_id: int = Field(foreign_key="reading.id", primary_key=True)
    code_id: int = Field(foreign_key="code.id", primary_key=True)
    start: int = Field(primary_key=True)
    end: int = Field(primary_key=True)
    who: str


class Memo(Travelling, table=True):
    """A coder's memo on a document, on a code or, with neither, on the study.

    With a `variable`, it is the summary in a cell of the framework matrix: what the document,
    speaker or group with that `value` says under the code.
    """

    coder_id: int = Field(foreign_key="coder.id")
    document_id: int | None = Field(default=None, foreign_key="document.id", index=True)
    code_id: int | None = Field(default=None, foreign_key="code.id")
    variable: str = ""
    value: str = ""
    text: str


class Dated(Travelling):
    """Who did something to the plan, when, and how far generation and coding had got."""

    who: str
    at: str
    documents: int  # Those that the comparison is about.
    coded_documents: int
    people_readings: int
    model_readings: int
    other_documents: int
    other_coded_documents: int


class PlannedComparison(Dated, table=True):
    """It is never changed or removed."""

    __tablename__ = "planned_comparison"

    name: str
    position: int  # Orders those of one second.
    by: list[str] = Field(sa_type=JSON)
    codes: list[dict[str, Any]] = Field(sa_type=JSON)  # See DeclaredCode in ratings/plan.py.
    baseline: str | None
    contrasts: list[str] = Field(sa_type=JSON)  # Empty for every group.
    within: list[str] = Field(sa_type=JSON)
    adjust: list[str] = Field(sa_type=JSON)
    cluster: str
    query: str
    # The UUID behind each code's name in `by`, `within`, `adjust` and `query`.
    mentioned_codes: dict[str, str] = Field(sa_type=JSON)


class Withdrawal(Dated, table=True):
    """A row of its own, so that no merge can conflict over it or settle it away."""

    comparison_id: int = Field(foreign_key="planned_comparison.id")
    reason: str


class Adoption(Travelling, table=True):
    """How a code came from a proposed theme. It outlasts the code, so it holds no key of it."""

    code: str  # A UUID.
    stamp: str  # The code's, which any that is split from it inherits.
    who: str
    at: str
    query: str
    unit: str
    only_uncoded: bool
    # The names of the codes that were searched inside or, with `only_uncoded`, outside.
    inside: list[str] = Field(sa_type=JSON)
    embedder: str  # Empty where it went by words.
    seed: int = Field(sa_type=BigInteger)
    themes: int  # How many were proposed.
    by: list[str] = Field(sa_type=JSON)
    proposed_on: list[str] = Field(sa_type=JSON)  # Documents' UUIDs.
    tested_on: list[str] = Field(sa_type=JSON)
    p_adjusted: float | None  # Of the held-out test. None once the theme was changed.
    accepted: int  # Quotes.
    rejected: int
    merged: int  # The other themes that went into it.
    is_split: bool
    named_by: str  # The language model that drafted its name and definition, if one did.

    @property
    def is_changed(self) -> bool:
        return bool(self.accepted or self.rejected or self.merged or self.is_split)


class ProposedPassage(SQLModel, table=True):
    """A sentence of an adopted theme. It is only ever shown as a suggestion."""

    __tablename__ = "proposed_passage"

    document_id: int = Field(foreign_key="document.id", primary_key=True)
    adoption_id: int = Field(foreign_key="adoption.id", primary_key=True)
    start: int = Field(primary_key=True)
    end: int
    strength: float


class Action(Travelling, table=True):
    """An entry of the history. A summary, such as an import's, has no changes to undo."""

    who: str = Field(index=True)
    at: str
    label: str
    step: str  # do, undo, redo, skip or summary
    reverses: str | None = Field(default=None, index=True)
    round: str | None = None
    document: str | None = Field(default=None, index=True)
    changes: list[dict[str, Any]] = Field(sa_type=JSON)
    is_erasure: bool = False  # Whether it redacted or purged its document.
    version: str = ""  # Of the program. Empty before 0.3.0, which began to record it.


class Bookmark(SQLModel, table=True):
    """Where a coder stopped. It is no part of the research, so the history leaves it out."""

    __tablename__ = "place"

    coder_id: int = Field(foreign_key="coder.id", primary_key=True)
    round_id: int
    queue: str
    document_id: int
    offset: int


documents = metadata.tables["document"]
asides = metadata.tables["aside"]
pictures = metadata.tables["picture"]
corrections = metadata.tables["correction"]
variables = metadata.tables["variable"]
speeches = metadata.tables["speech"]
speaker_variables = metadata.tables["speaker_variable"]
settings = metadata.tables["setting"]
stop_words = metadata.tables["stop_word"]
declarations = metadata.tables["declaration"]
provenance = metadata.tables["provenance"]
design_runs = metadata.tables["design_run"]
codes = metadata.tables["code"]
coders = metadata.tables["coder"]
rounds = metadata.tables["round"]
seats = metadata.tables["seat"]
assignments = metadata.tables["assignment"]
rulings = metadata.tables["ruling"]
readings = metadata.tables["reading"]
codings = metadata.tables["coding"]
calls = metadata.tables["model_call"]
dismissals = metadata.tables["dismissal"]
memos = metadata.tables["memo"]
planned_comparisons = metadata.tables["planned_comparison"]
withdrawals = metadata.tables["withdrawal"]
adoptions = metadata.tables["adoption"]
proposed_passages = metadata.tables["proposed_passage"]
actions = metadata.tables["action"]
bookmarks = metadata.tables["place"]
