"""Suggestions from the codebook's cues, and the model coder that accepts them all."""

from collections.abc import Callable, Iterator

from coder.display import count
from coder.errors import CoderError
from coder.study import Study, coverage
from coder.study.code_tree import CodeTree
from coder.study.query import Query
from coder.study.readings import CodingFields, WholeReading
from coder.study.suggestion import Suggestion
from coder.study.tables import Document, Origin
from coder.text.matching import CueMatcher
from coder.text.spans import touching


class Cues:
    def __init__(self, tree: CodeTree) -> None:
        self.cued = [code for code in tree.active() if code.is_tag and code.cues]
        self._matcher = CueMatcher({code.id: code.cues for code in self.cued})

    def suggest(self, document: Document) -> list[Suggestion]:
        """One suggestion for each code and sentence that has a hit, in reading order."""
        found: dict[tuple[int, int], Suggestion] = {}
        for hit in self._matcher.find(document.text):
            for index in touching(document.sentences, (hit.start, hit.end))[:1]:
                start, end = document.sentences[index]
                suggestion = Suggestion(hit.label, (start, end), f'cue "{hit.cue.strip(chr(34))}"')
                found.setdefault((index, hit.label), suggestion).hits.append((hit.start, hit.end))
        return list(found.values())


def autocode(
    study: Study, name: str, query: Query, on_document: Callable[[], None] = lambda: None
) -> str:
    """Code the documents as a model coder, in place of that coder's earlier readings of them."""
    study.rounds.refuse_in_handout("Autocoding")
    study.rounds.refuse_if_blind("Autocoding")
    tree = study.codebook.tree()
    cues = Cues(tree)
    if not cues.cued:
        raise CoderError("No tag has cues. Add `cues:` to the codebook and import it.")
    # Cues say nothing of a code that has none, so that code is unread rather than absent.
    cued = {code.id for code in cues.cued}
    covers = coverage.stamps_of(c for c in tree if cued & {each.id for each in tree.family(c)})
    ids = study.documents.ids(query)
    found = {}
    for document in study.documents.each(ids):  # Slow, so it happens before the study is locked.
        found[document.id] = [
            CodingFields(each.code_id, *each.span, origin=Origin.MODEL)
            for each in cues.suggest(document)
        ]
        on_document()

    def readings() -> Iterator[WholeReading]:
        coder, main = study.coders.ensure(name, "model"), study.rounds.main()
        study.readings.discard(coder, query)
        for document in study.documents.each(ids):
            yield WholeReading(document, coder, main, covers=covers, codings=found[document.id])

    with study.db.transaction(write=True):
        codings = study.readings.add(readings())
        summary = f"{name} (model) made {count(codings, 'coding')} in {count(len(ids), 'document')}"
        study.history.summarise(f"autocode: {summary}")
    return summary + "."
