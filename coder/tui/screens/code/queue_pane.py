"""The coder's queue, with how far she is in each document."""

from collections.abc import Callable

from rich.text import Text

from coder.study.coding.coder_view import CoderView
from coder.study.coding.titles import Title
from coder.study.corpus.answers import Answer
from coder.tui.look import cell, line
from coder.tui.widgets.label import Label
from coder.tui.widgets.row_list import RowList

_MARKS = {True: "✓", False: "…", None: " "}
_GONE = Title("")
_FEWEST_OPENING_CELLS = 10
_USUAL_CONDITION = 17
"""Most conditions fit in this many cells, so the first words beside them line up."""
_ROOMY_SCREEN = 150
_WIDTH, _ROOMY_WIDTH = 23, 40


class QueuePane(RowList):
    def __init__(self, view: CoderView, on_click: Callable[[int], None]) -> None:
        super().__init__(self._names, on_click, framed=True, id="queue")
        self._view = view
        self.loads = 0
        self._open_id, self._open_state = 0, ""
        self._titled_for, self._open_title = (0, 0), ""

    @property
    def open_title(self) -> str:
        """What to call the open document, which may be outside the queue."""
        key = self._view.queue.document_id
        if self._titled_for != (key, self.loads):
            self._titled_for = key, self.loads
            self._open_title = self._view.titles([key]).get(key, _GONE).label
        return self._open_title

    def forget(self) -> None:
        """Read the names and marks again when next shown."""
        self.loads += 1

    def follow(self, state: str) -> None:
        """Show her place in the queue, given the state of the reading that is open."""
        queue = self._view.queue
        position = queue.position
        self.styles.min_width = _ROOMY_WIDTH if self.app.size.width >= _ROOMY_SCREEN else _WIDTH
        if self._open_id == queue.document_id and self._open_state != state:
            self.forget()
        self._open_id, self._open_state = queue.document_id, state
        self.caption = f"{position + 1 or '–'} of {len(queue):,}"
        self.show(len(queue), position, (queue.documents, self.loads))

    def _names(self, positions: range, width: int) -> list[Text]:
        ids = self._view.queue[positions.start : positions.stop]
        titles, states = self._view.titles(ids), self._view.states(ids)
        answers = self._view.answers(ids)
        rows = [
            line(f"{_MARKS[states.get(key)]} ")
            + (
                _both(answers[key], width - 2)
                if key in answers
                else _titled(titles.get(key, _GONE), width - 2)
            )
            for key in ids
        ]
        return rows + [Text()] * (len(positions) - len(rows))


class QuestionLine(Label):
    """Who answered the open document, and what she was asked, if it is from a survey."""

    def __init__(self, view: CoderView) -> None:
        super().__init__(id="question")
        self._view = view
        self._shown_for = (0, 0)
        self.display = False

    def follow(self, loads: int) -> None:
        document_id = self._view.queue.document_id
        if self._shown_for != (document_id, loads):
            self._shown_for = document_id, loads
            answer = self._view.answers([document_id]).get(document_id)
            self.display = bool(answer)
            if answer:
                asked = ": ".join(filter(None, [answer.question, answer.wording]))
                self.show(line(f"{answer.participant} · ", "bold") + line(asked))


def _titled(title: Title, width: int) -> Text:
    label = line(title.label.ljust(_USUAL_CONDITION))
    room = width - label.cell_len - 2
    if title.opening and room >= _FEWEST_OPENING_CELLS:
        return Text.assemble(label, "  ", cell(title.opening, room, "dim"))
    return cell(title.label, width)


def _both(answer: Answer, width: int) -> Text:
    """Fit the respondent and the question, which a document's name would have cut off."""
    respondent = line(answer.participant)
    question = line(answer.question, "dim")
    question.truncate(max(width - respondent.cell_len - 1, width // 2 - 1), overflow="ellipsis")
    room = max(width - question.cell_len - 1, 1)
    if respondent.cell_len > room:  # Numbered respondents differ only at the end.
        respondent = line(f"…{answer.participant[1 - room :]}")
    respondent.truncate(room, pad=True)
    return Text.assemble(respondent, " ", question)
