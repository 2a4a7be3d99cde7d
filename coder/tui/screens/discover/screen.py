"""Discover: themes that nobody has a code for yet, and whether they separate the groups."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.worker import get_current_worker

from coder.analysis.discovery import refining
from coder.analysis.discovery.discover import Inquiry, discover
from coder.analysis.discovery.naming import named
from coder.analysis.discovery.refining import Draft
from coder.display import count, joined
from coder.errors import CoderError
from coder.llm import LanguageModel
from coder.llm.runner import Runner
from coder.report.tables.discovery import finding
from coder.report.tables.table import p_value
from coder.stats.comparison import LEVEL
from coder.tui.dialogs.dialog import Ask
from coder.tui.dialogs.embeddings import with_embeddings
from coder.tui.dialogs.picker import Option, Picker
from coder.tui.long_runs import on_its_own_loop, progress_bar
from coder.tui.look import cell, line, literal
from coder.tui.screens.discover import wording
from coder.tui.screens.discover.board import Board
from coder.tui.screens.discover.dialogs import ask_inquiry, ask_naming, first_answers
from coder.tui.screens.discover.drafts import DraftsPage

_WIDEST_NAME = 48
_INTRODUCTION = """\
Discover proposes themes by gathering passages that are alike. It needs no codebook, and runs on \
your own computer.

It can look for what sets groups apart, such as stories about girls and about boys. It then finds \
themes in half of the documents, and tests them on the other half.

Nothing is stored until you adopt a theme as a code.
"""


class DiscoverPage(DraftsPage[Draft]):
    GROUPS = ("discover", "drafts", "list")
    PURPOSE = "Themes that the texts suggest, and that may have no code yet."

    def __init__(self) -> None:
        super().__init__()
        self._answers: dict[str, str] = {}
        self._doing = ""

    @property
    def draft(self) -> Draft:
        return self.item

    def load(self) -> None:
        if not any(worker.node is self and not worker.is_finished for worker in self.workers):
            self._doing = ""  # A blind round has stopped it.
        if not self.when_empty:
            self.heading = "Discover"
            self.when_empty = f"{_INTRODUCTION}\nPress {self.key_of('discover_themes')} to begin."
        super().load()

    def draw(self) -> None:
        if board := self.board:
            self.items = board.drafts
            self.heading = (
                f"{count(len(board.drafts), 'theme')} in the {wording.searched(board.discovery)}"
            )
        super().draw()

    def subheading(self) -> str:
        if self._doing:
            return f"{self._doing} · {self.key_of('stop')} stops"
        if not self.board:
            return ""
        discovery = self.board.discovery
        lines = [f"{wording.method(discovery)} · {self.key_of('about')} notes"]
        is_as_tested = not any(draft.is_changed for draft in self.items)
        if self.items and self._has_groups and is_as_tested:
            lines.append(finding(discovery))
        return "\n".join(lines)

    def lost_on_quitting(self) -> str:
        """It names no theme, since a blind round may have begun."""
        if not self.board or self.board.may_hold_erased_words:
            return ""
        if not (at_stake := self.board.at_stake()):
            return ""
        return (
            f"This drops your work on {count(len(at_stake), 'proposed theme')}. To keep one, adopt "
            f"it on the Discover screen ({self.key_of('discover')} then {self.key_of('adopt')})."
        )

    # The table.

    @property
    def _has_groups(self) -> bool:
        return bool(self.board and self.board.discovery.source.question.by)

    def _laid_out(self, name: Text, reach: str, groups: str, p: str) -> Text:
        room = self.size.width - 3 - len(" documents")
        if not self._has_groups:
            name.truncate(min(room, _WIDEST_NAME), overflow="ellipsis", pad=True)
            return name + line(f"{reach:>10}  {groups}")
        room -= len("   adj. p")
        name.truncate(min(room // 2, _WIDEST_NAME), overflow="ellipsis", pad=True)
        rest = cell(f"  {groups}", min(room - name.cell_len, _WIDEST_NAME))
        return Text.assemble(name, f"{reach:>10}", rest, f"{p:>9}")

    def columns(self) -> Text:
        groups = "held out: most, least" if self._has_groups else ""
        noun = self.board.discovery.source.noun if self.board else ""
        counted = "parts" if noun == "contribution" else f"{noun}s"
        return self._laid_out(line("  theme"), counted, groups, "adj. p")

    def rows(self, items: Sequence[Draft], width: int) -> list[Text]:
        return list(map(self._row, items))

    def _row(self, draft: Draft) -> Text:
        code, test = self.code_of(draft), draft.proposal.test
        name = line(f"✓ {code.name}" if code else f"  {wording.title(draft)}")
        groups = wording.extremes(test) if test else "changed by hand" if draft.is_changed else ""
        p = test.p_adjusted if test else None
        row = self._laid_out(name, f"{draft.proposal.reach:,}", groups, p_value(p))
        if p is not None and p < LEVEL:
            row.stylize("bold")
        return row

    def detail(self, item: Draft) -> Text:
        """Each quote has one line, so that both kinds are in view on a small screen."""
        width = max(self.size.width - 2, 20)
        quotes, proposal = self.need_board().discovery.passages.quotes, item.proposal
        lines = self._summary(item)
        used = sum(len(text.wrap(self.app.console, width)) for text in lines)
        pane_height = (self.size.height - 2) * 2 // 5 - 1  # As app.tcss has it, less its border.
        room = max(pane_height - used, 2)
        borderline = proposal.borderline[: room // 2]
        kinds = {"Typical": proposal.typical[: room - len(borderline)], "Borderline": borderline}
        for kind, rows in kinds.items():
            for row in rows:
                label = f"{kind}:" if row == rows[0] else ""
                quote = cell(" ".join(quotes[row].text.split()), width - 12, "italic")
                lines.append(cell(label, 12, "bold") + quote)
        return Text("\n").join(lines)

    def _summary(self, draft: Draft) -> list[Text]:
        proposal = draft.proposal
        parts = {
            f"Definition ({proposal.named_by}, a model): ": proposal.definition,
            "Words: ": ", ".join(proposal.words),
            "": wording.held_out(self.need_board().discovery, draft),
        }
        return [line(label, "bold") + line(text) for label, text in parts.items() if text]

    async def action_about(self) -> None:
        discovery = self.need_board().discovery
        lines = list(map(literal, discovery.notes))
        if self.items:
            reach = f"{wording.title(self.draft)}: {wording.reach(discovery, self.draft)}"
            lines = [line(reach, "bold"), *self._summary(self.draft), Text(), *lines]
        await self.host.push_screen(Ask("Notes", Text("\n").join(lines)))

    # Searching.

    async def action_discover_themes(self) -> None:
        self._refuse_if_busy()
        self._answers = self._answers or first_answers(self.study)
        at_stake = [draft.name for draft in self.board.at_stake()] if self.board else []
        warning = f"This drops your work on {joined(at_stake, 2)}." if at_stake else ""
        ask = partial(ask_inquiry, self.host, self._answers, warning, self._search)
        await with_embeddings(self.host, ask)

    def _search(self, inquiry: Inquiry) -> None:
        def on_progress(done: int, total: int) -> None:
            if get_current_worker().is_cancelled:
                raise CoderError("Stopped. What was embedded is kept for next time.")
            self._doing = f"Embedding {progress_bar(done, total)}" if done < total else "Sorting…"
            self.call_later(self.draw)

        def search() -> Board:
            erasures = self.study.history.erasures()
            try:
                return Board(self.study, discover(self.study, inquiry, on_progress), erasures)
            finally:
                if not get_current_worker().is_cancelled:
                    self._doing = ""
                    self.call_later(self.draw)

        def show(board: Board) -> None:
            self.board, self.list.cursor, self.list.top = board, 0, 0
            self.when_empty = finding(board.discovery) if self._has_groups else "None was found."
            self.reload()

        self._doing = "Reading the texts…"
        self.in_background(search, show)

    def _refuse_if_busy(self) -> None:
        if self._doing:
            raise CoderError(f"It is still at work. {self.key_of('stop')} stops it.")

    def action_stop(self) -> None:
        self.workers.cancel_node(self)
        self._doing = ""

    # Working on a theme.

    async def action_choose(self) -> None:
        if self.items:
            await self.host.visit("theme", self.need_board(), self.draft)
        else:
            await self.action_discover_themes()

    async def action_merge_themes(self) -> None:
        board, draft = self.need_board(), self.unadopted(self.draft)
        passages = board.discovery.passages

        def merge(other: Draft) -> None:
            whole = refining.merged(passages, [draft, other])
            board.change(f"merge {draft.name} and {other.name}", [draft, other], [whole])
            self.list.cursor = board.drafts.index(whole)

        others = [other for other in board.drafts if other is not draft and not self.code_of(other)]
        if not others:
            raise CoderError("There is no other theme to merge it with.")
        likeness = refining.likeness(passages, draft.proposal.members)
        others.sort(key=lambda other: -likeness[other.proposal.members].mean())
        options = [Option(other.name, partial(merge, other)) for other in others]
        await self.host.push_screen(Picker(f"Merge {draft.name} with (nearest first)", options))

    def action_split_theme(self) -> None:
        board, draft = self.need_board(), self.unadopted(self.draft)
        board.change(
            f"split {draft.name}", [draft], refining.split(board.discovery.passages, draft)
        )

    async def action_name_themes(self) -> None:
        self._refuse_if_busy()
        board = self.need_board()
        drafts = [draft for draft in board.drafts if not self.code_of(draft)]
        if not drafts:
            raise CoderError("There is no theme to name.")

        def start(model: LanguageModel) -> None:
            self._doing = f"Asking {model.name}…"
            self.run_worker(self._have_named(board, drafts, model))

        await ask_naming(self.host, [draft.proposal for draft in drafts], start)

    async def _have_named(self, board: Board, drafts: list[Draft], model: LanguageModel) -> None:
        """A theme that she changes in the meantime keeps the name that it has."""
        runner = Runner()
        renamed: dict[Draft, Draft] = {}

        async def ask() -> None:
            proposals = [draft.proposal for draft in drafts]
            answered = await named(board.discovery.passages, proposals, model, runner)
            renamed.update(zip(drafts, map(Draft.named_as, drafts, answered), strict=True))

        with self.host.notices():
            try:
                await on_its_own_loop(ask())
            finally:
                self._doing = ""
                self.call_later(self.host.sync)
            if len(runner.failures) < len(drafts):
                board.step("name the themes", [renamed.get(draft, draft) for draft in board.drafts])
            outcome = [runner.spending()]
            if failures := runner.failures:
                outcome.append(f"{count(len(failures), 'theme')} got no name. {failures[-1]}")
            self.host.tell(*outcome, seconds=10)

    async def action_back(self) -> None:
        await self.host.action_show(self.host.last_tab)
