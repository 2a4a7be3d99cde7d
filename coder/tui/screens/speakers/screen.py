"""Who speaks in the transcripts, how much, and whether she is counted."""

from collections.abc import Sequence

from rich.text import Text

from coder.display import aligned, count, joined
from coder.errors import CoderError
from coder.exchange.texts.speakers import advice, speaker_rows, speakers_of
from coder.study.coding.activities import Activity
from coder.study.corpus.query import EXCLUDED
from coder.study.corpus.speaker_counts import SpeakerCount
from coder.study.revising import speakers
from coder.tui.dialogs.documents import ask_variables
from coder.tui.dialogs.form import Field, Form
from coder.tui.look import line, literal
from coder.tui.pages.listing import Listing


class SpeakersPage(Listing[SpeakerCount]):
    GROUPS = ("speakers", "list")
    PURPOSE = "Who speaks in the transcripts. An interviewer can be left out of the counts."
    ACTIVITY = Activity.SEEING_SPEAKERS

    def load(self) -> None:
        self.items = speakers_of(self.study)
        self._variables = self.study.speakers.variables()
        self._header, *lines = aligned(speaker_rows(self.items, self._variables), "<>>><")
        self._lines = {speaker.name: text for speaker, text in zip(self.items, lines, strict=True)}
        self.heading = count(len(self.items), "speaker")
        self.when_empty = (
            f"No speakers. Press {self.key_of('import')} to import transcripts, or "
            f"{self.key_of('mark_speakers')} to find the speakers of those that are here."
        )

    def _is_excluded(self, speaker: SpeakerCount) -> bool:
        return EXCLUDED in self._variables.get(speaker.name, {})

    def subheading(self) -> str:
        if pooled := [speaker.name for speaker in self.items if speaker.may_be_several]:
            return f"May be someone else in each document: {joined(pooled)}"
        return ""

    def columns(self) -> Text:
        return line(self._header)

    def rows(self, items: Sequence[SpeakerCount], width: int) -> list[Text]:
        return [line(self._lines[item.name], "dim" * self._is_excluded(item)) for item in items]

    def detail(self, item: SpeakerCount) -> Text:
        state = "Left out of every count. " * self._is_excluded(item)
        lines = [f"{state}Speaks in {joined(item.documents)}.", *advice(self.study, [item])]
        return literal("\n".join(lines))

    async def action_choose(self) -> None:
        (key,) = self.study.documents.ids_named(self.item.documents[:1])
        speeches = self.study.speakers.speeches([key])[key]
        await self.host.read(key, next(s.start for s in speeches if s.speaker == self.item.name))

    async def action_exclude_speaker(self) -> None:
        name = self.item.name
        if self._is_excluded(self.item):
            speakers.exclude(self.study, [name], "")
            return

        def exclude(answers: dict[str, str]) -> None:
            if not answers["reason"]:
                raise CoderError("Give a reason: a reviewer will ask.")
            if codings := speakers.exclude(self.study, [name], answers["reason"]):
                self.host.tell(f"Kept, but no longer counted: {count(codings, 'coding')}.")

        hint = "Her turns stay readable, and count in no figure."
        reason = Field("reason", "Reason", speakers.USUAL_REASON, hint)
        await self.host.push_screen(Form(f"Leave {name} out", [reason], exclude))

    async def action_rename_speaker(self) -> None:
        name = self.item.name
        hint = "Another speaker's name joins the two. The labels in the texts stay as they are."
        await self.host.push_screen(
            Form(
                f"Rename {name}",
                [Field("name", "Name", name, hint)],
                lambda answers: speakers.rename(self.study, name, answers["name"]),
            )
        )

    def action_keep_apart(self) -> None:
        names = speakers.keep_apart(self.study, [self.item.name])
        self.host.tell(f"Made {count(len(names), 'speaker')}, one for each document.")

    async def action_variables(self) -> None:
        speakers.refuse_if_closed(self.study)
        name = self.item.name
        await ask_variables(
            self.host,
            name,
            sorted({variable for values in self._variables.values() for variable in values}),
            self._variables.get(name, {}),
            lambda values: self.study.speakers.set_variables(name, values),
        )

    def action_mark_speakers(self) -> None:
        self.host.meanwhile(
            "Finding speakers…",
            lambda: f"Found speakers in {count(speakers.mark(self.study), 'document')}.",
        )
