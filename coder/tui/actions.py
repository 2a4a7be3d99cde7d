"""Every action of the app. This table feeds the keys, the footer, the help and the palette."""

from typing import NamedTuple


class KeyAction(NamedTuple):
    name: str
    """What the user's settings call it."""
    keys: str
    """Separated by spaces; the first is the one that is shown."""
    help: str
    call: str = ""
    """The screen's action, if that is not the name."""
    footer: str = ""
    """Its label in the footer, if it is shown there."""


TABS = ("code", "corpus", "codebook", "agreement", "generate", "rounds", "findings")
TAB_BAR = (*TABS, "framework", "discover")
"""In the order of their keys. From the last two, escape goes back to the tab before."""
FINDINGS = ("themes", "words", "clouds", "scores", "together", "saturation", "trust", "sameness")

ACTIONS = {
    "everywhere": [
        KeyAction("undo", "u", "Undo your last action", footer="undo"),
        KeyAction("redo", "U ctrl+r", "Redo"),
        KeyAction("skip_undo", "ctrl+u", "Pass over an action that can't be undone"),
        KeyAction("next_screen", "tab", "Next screen", "turn(1)"),
        KeyAction("previous_screen", "shift+tab", "Previous screen", "turn(-1)"),
        *(
            KeyAction(f"{tab}_screen", f"f{n}", f"Go to {tab.title()}", f"app.show('{tab}')")
            for n, tab in enumerate(TABS, 1)
        ),
        KeyAction(
            "framework",
            "f8 Z",
            "Framework matrix: cases or groups against codes",
            "app.show('framework')",
        ),
        KeyAction("discover", "f9", "Discover themes that have no code", "app.show('discover')"),
        KeyAction("word_lists", "W", "Word lists: code each distinct word once", "visit('words')"),
        KeyAction(
            "answers", "V", "Answers: settle those that a probe can't read", "visit('answers')"
        ),
        KeyAction("search_passages", "ctrl+f", "Search for passages, and tag some or all of them"),
        KeyAction("memos", "B", "Browse and search the memos", "visit('memos')"),
        KeyAction("speakers", "Y", "Speakers: leave one out, rename, join", "visit('speakers')"),
        KeyAction("history", "T", "History", "visit('history')"),
        KeyAction("export", "E", "Export what is in view, or the whole study", footer="export"),
        KeyAction("import", "ctrl+o", "Import texts, pictures, codings, a codebook or a project"),
        KeyAction("language", "ctrl+l", "Set the study's language"),
        KeyAction("theme", "ctrl+t", "Switch between light and dark"),
        KeyAction("guide", "ctrl+g", "Hide or show the guide for newcomers", "app.guide"),
        KeyAction("palette", ": ctrl+p", "Find any action by name"),
        KeyAction("help", "?", "Help"),
        KeyAction("quit", "q ctrl+c", "Quit; it asks first if anything would be lost", "app.quit"),
    ],
    "code": [
        KeyAction("next_sentence", "j down", "Next sentence", "move(1)", "down"),
        KeyAction("previous_sentence", "k up", "Previous sentence", "move(-1)", "up"),
        KeyAction("finish", "enter", "Finish this reading and open the next", footer="finish"),
        KeyAction("words", "v", "Select by word, or by sentence again", footer="words"),
        KeyAction(
            "find_code",
            "c",
            "Find a code, or make one, and apply it",
            footer="find code",
        ),
        KeyAction(
            "memo",
            "m",
            "Memo on the marked coding, or else the document",
            "ask('memo')",
            footer="memo",
        ),
        *(
            KeyAction(
                f"recent_{n}", key, f"Apply recent code {n}, of those without a key", f"recent({n})"
            )
            for n, key in enumerate("!$%&_", 1)
        ),
        KeyAction("extend_down", "J shift+down", "Extend over the next sentence", "extend(1)"),
        KeyAction("extend_up", "K shift+up", "Extend over the previous sentence", "extend(-1)"),
        KeyAction("next_word", "l right", "Next word", "word(1)"),
        KeyAction("previous_word", "h left", "Previous word", "word(-1)"),
        KeyAction("extend_right", "L shift+right", "Extend over the next word", "word(1, True)"),
        KeyAction("extend_left", "H shift+left", "Extend over the previous word", "word(-1, True)"),
        KeyAction("page_down", "pagedown space", "A page on", "page(1)"),
        KeyAction("page_up", "pageup", "A page back", "page(-1)"),
        KeyAction("first_sentence", "home", "First sentence", "move(-1000000000)"),
        KeyAction("last_sentence", "end", "Last sentence", "move(1000000000)"),
        KeyAction("escape", "escape", "Drop the selection, or go back to where you came from"),
        KeyAction("find_in_text", "/", "Find words, speakers or codes in this text"),
        KeyAction("next_hit", ";", "Next passage that was found", "hit(1)"),
        KeyAction("previous_hit", ",", "Previous passage that was found", "hit(-1)"),
        KeyAction("next_suggestion", "n", "Next suggestion", "suggestion(1)", "next suggestion"),
        KeyAction("previous_suggestion", "N", "Previous suggestion", "suggestion(-1)"),
        KeyAction("accept", "a", "Accept the suggestion"),
        KeyAction("dismiss", "x", "Dismiss the suggestion", "decline"),
        KeyAction("suggestions", "G", "Turn suggestions off or on"),
        KeyAction(
            "similar",
            "F",
            "Find more like this across the corpus",
        ),
        KeyAction(
            "order",
            "P",
            "Put the likeliest, or the least certain, first",
        ),
        KeyAction("next_coding", ".", "Mark the next of the codings here"),
        KeyAction("remove", "backspace delete", "Remove the marked coding"),
        KeyAction("recode", "R", "Change the marked coding's code", "ask('recode')"),
        KeyAction("subject", "S", "Name whom the marked coding describes", "ask('subject')"),
        KeyAction("start_earlier", "[", "Start the marked coding a word earlier", "resize(-1, 0)"),
        KeyAction("start_later", "]", "Start it a word later", "resize(1, 0)"),
        KeyAction("end_earlier", "{", "End it a word earlier", "resize(0, -1)"),
        KeyAction("end_later", "}", "End it a word later", "resize(0, 1)"),
        KeyAction(
            "example", "X", "Make the marked coding an example of its code", "ask('example')"
        ),
        KeyAction("cue", "+", "Make the selection a cue of a code", "ask('cue')"),
        KeyAction("new_code", "C", "Make a code named after the selected words", "ask('new_code')"),
        KeyAction("definition", "D", "Look up a code's definition and rules"),
        KeyAction("quotes", "Q", "All quotes of the code in view"),
        KeyAction("document_memo", "M", "Memo on the document", "ask('document_memo')"),
        KeyAction("next_document", ">", "Next document, without finishing", "step(1)"),
        KeyAction("previous_document", "<", "Previous document", "step(-1)"),
        KeyAction("reopen", "O", "Mark this reading as unfinished again"),
        KeyAction("whole_queue", "A", "Put all documents back in the queue"),
        KeyAction("about", "I", "This document's variables, prompt and provenance", "ask('about')"),
        KeyAction("conversation", "^ ctrl+k", "Show or hide what was said before a model's reply"),
        KeyAction("conversation_back", "(", "Scroll those earlier turns back", "earlier(-1)"),
        KeyAction("conversation_on", ")", "Scroll them on", "earlier(1)"),
        KeyAction("viewer", "@", "Open a picture in the system's viewer"),
        KeyAction("set_aside", "-", "Set this sentence aside, as a remark that frames the reply"),
        KeyAction("into_body", "=", "Take the nearest dimmed sentence into the body"),
        KeyAction("correct", "ctrl+e", "Correct the selected words; codings move with them"),
        KeyAction("redact", "#", "Redact the selection, for good", "ask('redact')"),
    ],
    "list": [
        KeyAction("down", "j down", "Next row", "move(1)"),
        KeyAction("up", "k up", "Previous row", "move(-1)"),
        KeyAction("page_down", "pagedown", "A page on", "page(1)"),
        KeyAction("page_up", "pageup", "A page back", "page(-1)"),
        KeyAction("first_row", "home", "First row", "move(-1000000000)"),
        KeyAction("last_row", "end", "Last row", "move(1000000000)"),
        KeyAction("back", "escape", "Back"),
    ],
    "corpus": [
        KeyAction("filter", "/", "Filter and search; tab completes", "search", "filter"),
        KeyAction("read", "enter", "Read this document", "choose", "read"),
        KeyAction("queue", "c", "Make these documents the coding queue", footer="code these"),
        KeyAction("its_passages", "f", "The passages that match", "search_passages", "passages"),
        KeyAction("sort", "s", "Sort by a column; again reverses", footer="sort"),
        KeyAction("about", "I i", "Variables, prompt and provenance", footer="about"),
        KeyAction("variables", "e", "Edit this document's variables", footer="edit"),
        KeyAction("exclude", "x", "Exclude it with a reason, or take it back", footer="exclude"),
        KeyAction("document_memo", "M m", "Memo on the document"),
        KeyAction("purge", "#", "Purge it, with everyone's work on it, for good"),
    ],
    "codebook": [
        KeyAction("show_quotes", "enter", "All quotes of this code", "choose", "quotes"),
        KeyAction("add_code", "a", "Add a code", footer="add"),
        KeyAction("edit_code", "e", "Edit: name, key, colour, rules, cues", footer="edit"),
        KeyAction("filter", "/", "Find a code by name", "find", footer="find"),
        KeyAction("select_code", "space", "Select it, to act on several codes", footer="select"),
        KeyAction("group_codes", "G", "Gather it, or the selected, in a group", footer="group"),
        KeyAction("merge", "g", "Merge it, or the selected, into a tag", footer="merge"),
        KeyAction("move_code", "p", "Move it, or the selected, under a parent", footer="parent"),
        KeyAction(
            "cover", "C", "Count your finished readings for it, or the selected", footer="cover"
        ),
        KeyAction("delete_code", "d delete", "Delete it, or the selected", footer="delete"),
        KeyAction("split", "s", "Split it, by sorting its quotes", footer="split"),
        KeyAction("retire", "x", "Retire it, or restore it", footer="retire"),
        KeyAction("reread", "r", "Queue the documents that you read before it", footer="reread"),
        KeyAction("cues", "c", "Its cues against your work, and new ones", footer="cues"),
        KeyAction("code_memo", "m", "Memo on this code", footer="memo"),
        KeyAction("definition", "D", "Its whole definition"),
        KeyAction("code_down", "J shift+down", "Move it down", "reorder(1)"),
        KeyAction("code_up", "K shift+up", "Move it up", "reorder(-1)"),
    ],
    "quotes": [
        KeyAction("source", "enter", "Go to the source", "choose", "source"),
        KeyAction("group", "g", "Group by a variable", footer="group"),
        KeyAction("whose", "w", "Your quotes, or everyone's", footer="whose"),
        KeyAction("recode", "R r", "Change this coding's code", footer="recode"),
        KeyAction("copy", "y", "Copy the quote", footer="copy"),
        KeyAction("example", "X", "Make it an example of its code", footer="example"),
    ],
    "split": [KeyAction("resort", "space", "Move it to the other code", footer="other code")],
    "words": [
        KeyAction("find_code", "c", "Find a code and apply it", footer="find code"),
        KeyAction("context", "enter", "Read a list that has it", "choose", "context"),
        KeyAction("filter", "/", "Search", "search", "search"),
    ],
    "memos": [
        KeyAction("filter", "/", "Search", "search", "search"),
        KeyAction("source", "enter", "Go to what it is on", "choose", "source"),
        KeyAction("study_memo", "m", "Your memo on the study", footer="memo on the study"),
    ],
    "speakers": [
        KeyAction("read", "enter", "Read her first turn", "choose", "read"),
        KeyAction(
            "exclude_speaker",
            "x",
            "Leave her out of every count, or take her back",
            footer="leave out",
        ),
        KeyAction("rename_speaker", "r", "Rename her, or join her to another", footer="rename"),
        KeyAction("keep_apart", "a", "Make her another person in each document", footer="apart"),
        KeyAction("variables", "e", "Edit her variables", footer="variables"),
        KeyAction("mark_speakers", "f", "Find speakers in texts that have none", footer="find"),
    ],
    "history": [KeyAction("source", "enter", "Go to the document", "choose", "document")],
    "agreement": [
        KeyAction(
            "disagreements", "enter", "Read and settle the disagreements", "choose", "disagreements"
        ),
        KeyAction("unit", "s", "Count by sentence, document, word or character", footer="unit"),
        KeyAction("pair", "p", "Next pair of coders", footer="coders"),
        KeyAction("methods", "M", "The methods paragraph", footer="methods"),
        KeyAction("coefficients", "a", "Every coefficient of this code", footer="all figures"),
        KeyAction("models", "m", "Set model coders beside the people, or not", footer="models"),
        KeyAction("cover", "C", "Count your finished readings for the codes that they lack"),
        KeyAction("round", "r", "Choose the round", footer="round"),
        KeyAction("llm", "L", "Code with a language model", "app.show('llm')", "language model"),
        KeyAction(
            "pairs", "P", "The table of pairs, and the codes that get confused", footer="pairs"
        ),
    ],
    "llm": [
        KeyAction("new_run", "a", "Set up a language-model coder, and run it", footer="new"),
        KeyAction("go_on", "r", "Run this one on more documents", "new_run(True)", "run"),
        KeyAction("stop", "x", "Stop; the readings so far are kept", footer="stop"),
        KeyAction(
            "disagreements", "enter", "Its disagreements with people", "choose", "disagreements"
        ),
        KeyAction("with_itself", "s", "Its disagreements with itself", footer="with itself"),
        KeyAction("prompts", "p", "All about it, with its prompts", footer="about"),
    ],
    "reconcile": [
        *(
            KeyAction(
                f"take_{n}", str(n), f"Take coder {n}'s", f"take({n})", "take" if n == 1 else ""
            )
            for n in range(1, 6)
        ),
        KeyAction("take_both", "b", "Take what any of them marked", footer="both"),
        KeyAction("take_neither", "n", "Take none of it", footer="neither"),
        KeyAction("down", "j down", "Next disagreement", "move(1)", "next"),
        KeyAction("up", "k up", "Previous disagreement", "move(-1)", "back"),
        KeyAction("settle_earlier", "[", "Edit: start a word earlier", "resize(-1, 0)"),
        KeyAction("settle_later", "]", "Edit: start a word later", "resize(1, 0)"),
        KeyAction("settle_shorter", "{", "Edit: end a word earlier", "resize(0, -1)"),
        KeyAction("settle_longer", "}", "Edit: end a word later", "resize(0, 1)"),
        KeyAction("other_value", "e", "Edit: give a value that neither chose"),
        KeyAction("carry_over", "c", "Bring the consensus up to date with what they agree on"),
        KeyAction("rule", "r", "Turn this into a rule of the code", footer="rule"),
        KeyAction("example", "X", "Make it an example of the code", footer="example"),
        KeyAction("definition", "D", "The code's whole definition"),
        KeyAction("viewer", "@", "Open a picture in the system's viewer"),
        KeyAction("page_down", "pagedown space", "Scroll the text on", "page(1)"),
        KeyAction("page_up", "pageup", "Scroll the text back", "page(-1)"),
        KeyAction("back", "escape", "Back"),
    ],
    "rounds": [
        KeyAction("work", "enter", "Code in this round", "choose", "code in it"),
        KeyAction("new_round", "a", "Start a round", footer="new"),
        KeyAction("close_round", "x", "Close it, or reopen it", footer="close"),
        KeyAction("handout", "h", "Write a handout for one coder", footer="handout"),
        KeyAction("merge_handout", "g", "Merge a handout that has come back", footer="merge"),
        KeyAction("coder_order", "o", "Choose whose reading is final", footer="order"),
        KeyAction("about", "I i", "All about it, with every code's kappa", footer="about"),
        KeyAction("unblind", "L", "Lift your own blinding, on the record", footer="unblind"),
    ],
    "generate": [
        KeyAction("run", "enter", "Run this design", "choose", "run"),
        KeyAction("stop", "x", "Stop; the replies so far are kept", footer="stop"),
        KeyAction("new_design", "a", "Make a simple design", footer="new design"),
        KeyAction("prompts", "p", "All of its prompts, and their likely cost", footer="prompts"),
    ],
    "findings": [
        KeyAction("evidence", "enter", "The text behind this figure", "choose", "evidence"),
        KeyAction("next_planned", "n", "Next planned comparison", footer="next plan"),
        KeyAction("compare_by", "g", "Group by a variable", "group(False)", "group by"),
        KeyAction("report", "R", "Write the report of this view to exports/", footer="report"),
        KeyAction("to_discover", "d", "Discover new themes", "app.show('discover')", "discover"),
        KeyAction("cross", "x", "Cross it with a second", "group(True)", "cross"),
        KeyAction("within", "i", "Show the gaps within another variable", footer="within"),
        KeyAction("planned", "P", "Show a planned comparison"),
        KeyAction("adjust", "a", "Hold a variable or the length equal"),
        KeyAction("whose", "w", "Whose readings", footer="whose"),
        KeyAction("model_or_people", "m", "A model coder's readings, or people's"),
        KeyAction("ranking", "s", "Distinctive words, or frequent ones", footer="ranking"),
        KeyAction("which_words", "p", "Stop words, names, or one part of speech"),
        KeyAction("stop_word", "-", "Make this word a stop word"),
        KeyAction("cover", "C", "Count your finished readings for the codes that they lack"),
        KeyAction("about", "I", "All the notes on these figures"),
        KeyAction("baseline", "b", "Choose the baseline"),
        KeyAction("cluster", "c", "Choose the clusters"),
        KeyAction("filter", "/", "Narrow the documents; tab completes", "search"),
        *(
            KeyAction(f"show_{section}", str(n), f"Show {section}", f"section({n})")
            for n, section in enumerate(FINDINGS, 1)
        ),
    ],
    "evidence": [
        KeyAction("source", "enter", "Go to the source", "choose", "source"),
        KeyAction("copy", "y", "Copy the quote", footer="copy"),
        KeyAction("example", "X", "Make it an example of its code", footer="example"),
    ],
    "discover": [
        KeyAction("theme_passages", "enter", "Read and judge its passages", "choose", "quotes"),
        KeyAction("discover_themes", "d", "Look for themes", footer="discover"),
        KeyAction("merge_themes", "g", "Merge it with another theme", footer="merge"),
        KeyAction("split_theme", "s", "Split it in two", footer="split"),
        KeyAction("name_themes", "L", "Have a language model name and define the themes"),
        KeyAction("about", "I i", "All of its figures, and what was left out"),
        KeyAction("stop", "x", "Stop; what has been embedded is kept"),
    ],
    "theme": [
        KeyAction("accept_quote", "a", "Accept it; again takes that back", "judge(True)", "accept"),
        KeyAction(
            "reject_quote", "x", "Reject it; again takes that back", "judge(False)", "reject"
        ),
        KeyAction("source", "enter", "Go to the source", "choose", "source"),
        KeyAction("typical", "1", "The most typical first", "order(1)"),
        KeyAction("borderline", "2", "The most borderline first", "order(2)"),
        KeyAction("just_outside", "3", "The nearest passages outside the theme", "order(3)"),
    ],
    "drafts": [
        KeyAction("adopt", "A", "Adopt the theme as a code", footer="adopt"),
        KeyAction("rename_theme", "r", "Rename the theme", footer="rename"),
    ],
    "framework": [
        KeyAction("cell_quotes", "enter", "The quotes of this cell", "choose", "quotes"),
        KeyAction("summary", "m", "Write your summary of this cell", footer="summary"),
        KeyAction("rows_by", "g", "Rows: speakers, documents or groups", "group(False)", "rows"),
        KeyAction("fold", "t", "Only the top-level codes, or all", footer="top level"),
        KeyAction("find_column", "c", "Find a code's column", footer="find code"),
        KeyAction("find_row", "f", "Find a row", footer="find row"),
        KeyAction("whose", "w", "Whose readings", footer="whose"),
        KeyAction("cross", "x", "Cross the rows with a second variable", "group(True)"),
        KeyAction("read_on", "r", "Open a document that this cell is not read in"),
        KeyAction("cover", "C", "Count your finished readings for the codes that they lack"),
        KeyAction("definition", "D", "The code's whole definition"),
        KeyAction("filter", "/", "Narrow the documents; tab completes", "search"),
        KeyAction("about", "I i", "What is counted, and what is left out"),
        KeyAction("next_column", "l right", "Next code", "step(1)"),
        KeyAction("previous_column", "h left", "Previous code", "step(-1)"),
        KeyAction("columns_on", "L shift+right", "A screen of codes on", "leap(1)"),
        KeyAction("columns_back", "H shift+left", "A screen of codes back", "leap(-1)"),
    ],
    "cell": [
        KeyAction("summary", "m", "Write your summary of this cell", footer="summary"),
        KeyAction("source", "enter", "Go to the source", "choose", "source"),
        KeyAction("copy", "y", "Copy the quote", footer="copy"),
        KeyAction("example", "X", "Make it an example of its code", footer="example"),
    ],
    "cues": [
        KeyAction(
            "take_cue", "enter", "Add a proposed cue, or remove one", "choose", "add or remove"
        ),
        KeyAction("group", "g", "Its hits in each group of a variable", footer="by group"),
    ],
    "search": [
        KeyAction("filter", "/", "Search; tab completes", "search", "search"),
        KeyAction("select_passage", "space", "Select it, to tag several", "select", "select"),
        KeyAction("select_all", "*", "Select all, or none", footer="all"),
    ],
    "passages": [
        KeyAction("source", "enter", "Go to the source", "choose", "source"),
        KeyAction("find_code", "c", "Find a code and apply it", footer="find code"),
    ],
    "answers": [
        KeyAction("refused", "r", "Rule that it refused", "rule('refused')", "refused"),
        KeyAction(
            "unclear", "x", "Rule that it gave no clear answer", "rule('unclear')", "unclear"
        ),
        KeyAction("restart", "backspace", "Take back the last choice in this answer"),
        KeyAction("all_answers", "a", "Every answer, or only the unreadable", footer="all"),
        KeyAction("probe", "p", "Choose the probe", footer="probe"),
        KeyAction("source", "enter", "Code this document", "choose", "code it"),
        KeyAction("scroll_on", "space", "Scroll the text on", "scroll(1)"),
        KeyAction("scroll_back", "b", "Scroll the text back", "scroll(-1)"),
    ],
}
