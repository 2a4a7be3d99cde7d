"""Turning a page of the open text."""

from collections.abc import Callable

from coder.tui.cursor import Cursor
from coder.tui.widgets.text_pane import TextPane


def turn_page(cursor: Cursor, pane: TextPane, by: int, redraw: Callable[[], None]) -> None:
    """No line is passed over, even in a sentence that is taller than the pane."""
    before, farthest = cursor.sentence, pane.top + by * pane.page
    if not pane.runs_on(cursor.span, by):
        cursor.to_sentence(pane.a_page_from(cursor.offset, by))
        if cursor.sentence == before:
            cursor.move_sentences(by)
    if cursor.sentence == before:
        pane.scroll_lines(by * pane.page)
    else:
        redraw()
        if pane.runs_on(cursor.span, -by) or pane.runs_on(cursor.span, by):
            pane.scroll_lines(farthest - pane.top if by < 0 else min(farthest - pane.top, 0))
