"""What the coding screen tells the coder to do next, in her own keys."""

from rich.text import Text

from coder.display import count, joined
from coder.doors import KeyOf
from coder.study.codebook.tree import CodeTree
from coder.study.coding.activities import Activity
from coder.study.coding.coder_view import CoderView
from coder.tui.look import ink, line, literal
from coder.tui.screens.code.session import CodingSession

_BY_WORD = {
    "previous_word next_word": "move",
    "extend_left extend_right": "extend",
    "new_code": "new code",
    "cue": "cue",
    "words": "sentences",
}
_ON_A_CODING = {
    "next_coding": "next",
    "remove": "remove",
    "recode": "recode",
    "subject": "subject",
    "start_earlier start_later end_earlier end_later": "ends",
}


def at_cursor(session: CodingSession, view: CoderView, key: KeyOf, dark: bool) -> Text:
    if pending := session.pending(session.cursor.span):
        code = session.tree[pending[0].code_id]
        name = code.name
        if record := session.records.get(code.id):
            name += f" ({record.accepted} of {record.decided} accepted)"
        name_and_reason = ": ".join(filter(None, [name, view.reason_for(pending[0])]))
        more = f" (+{len(pending) - 1})" if len(pending) > 1 else ""
        offer = line(f"? {name_and_reason}{more}", ink(code.colour, dark))
        return Text.assemble(offer, line(f"  {key('accept')} accept  {key('dismiss')} dismiss"))
    codes = session.tree.applicable()
    if session.cursor.by_word or session.here:
        hints = _BY_WORD if session.cursor.by_word else _ON_A_CODING
        if session.document.is_picture:
            hints = {names: hint for names, hint in hints.items() if hint != "ends"}
        advice = "  ".join(f"{''.join(map(key, names.split()))} {hints[names]}" for names in hints)
    elif session.found:
        found = f"{count(len(session.found), 'hit')} for {view.search_line}"
        advice = f"{key('next_hit')} next  {key('previous_hit')} previous  of {found}"
    elif unread := [code.name for code in session.reading.uncovered(session.tree)]:
        advice = f"Read before {joined(unread, 2)}; {key('finish')} when checked"
    else:
        advice = "" if codes else f"No codes yet: {key('find_code')} makes one"
    return line(advice, "dim")


def of_no_use(session: CodingSession | None, view: CoderView) -> tuple[str, ...]:
    """The actions that the footer leaves out, since they would do nothing here."""
    if session and session.document.is_picture:
        return "next_sentence", "previous_sentence", "words", "next_suggestion"
    return () if view.allows_suggestions else ("next_suggestion",)


def on_the_filter(query_line: str, key: KeyOf) -> str:
    return query_line and f"only {query_line} ({key('whole_queue')}: all)"


def with_no_codes(key: KeyOf) -> str:
    return f"There are no codes yet. Press {key('find_code')} and type a name for this sentence."


def on_first_run(key: KeyOf, tree: CodeTree, view: CoderView) -> Text:
    move = f"{key('next_sentence')} and {key('previous_sentence')} move"
    if not tree:
        return literal(
            f"{move}. {key('find_code')} names your first code, and tags the sentence.\n"
            f"{key('words')} selects words, and {key('new_code')} makes a code of them.\n"
            f"{key('import')} imports a codebook, such as the bundled `themes`."
        )
    if view.allows_suggestions:
        answers = f"{key('accept')} accepts, {key('dismiss')} dismisses"
        second_line = f"? in the margin is a suggestion: {answers}."
    elif rating_keys := [code.key for code in tree.active() if code.takes_value and code.key]:
        second_line = f"To rate the whole text, press {joined(rating_keys, 8)}."
    else:
        second_line = f"{key('memo')} writes a memo."
    return literal(
        f"{move}. A code's key tags the sentence, or untags it. "
        f"{key('definition')} gives its rules.\n"
        f"{second_line}\n"
        f"{key('finish')} finishes and opens the next. {key('undo')} undoes. No need to save."
    )


def on_first_picture(key: KeyOf, has_codes: bool) -> Text:
    tag = "A code's key" if has_codes else f"{key('find_code')} names your first code, and"
    return literal(
        f"{tag} tags the whole picture.\n"
        "Code what you perceive. A picture can't tell you who anyone is.\n"
        f"{key('finish')} finishes and opens the next. {key('undo')} undoes. No need to save."
    )


def with_no_documents(key: KeyOf) -> Text:
    return literal(
        "There are no documents yet.\n\n"
        f"Press {key('generate_screen')} to generate stories or word lists, "
        f"or {key('import')} to import your own texts."
    )


def after_the_queue(view: CoderView, key: KeyOf) -> str:
    if view.round.handed_to:
        return "Quit, and send this folder back."
    if not view.may(Activity.AGREEMENT):
        return f"{key('rounds_screen')} shows the others' progress."
    return f"{key('findings_screen')} shows findings, and {key('agreement_screen')} agreement."
