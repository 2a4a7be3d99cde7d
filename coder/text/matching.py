"""Finding cues by lemma, with spaCy's tokenizer and matcher. No trained pipeline is needed."""

import threading
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import simplemma
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc

from coder.errors import CoderError

Cue = str | list[dict[str, Any]]
"""A phrase, which in double quotes matches only that form; or a spaCy token pattern."""

_NEEDS_TRAINING = {"POS", "TAG", "DEP", "MORPH", "ENT_TYPE", "ENT_IOB", "IS_SENT_START"}
_ENGLISH = spacy.blank("en")  # Made on import, so that threads can't each make a vocabulary.
_lock = threading.Lock()  # The tokenizer's cache is shared.


class Hit(NamedTuple):
    label: int
    start: int
    end: int
    cue: str


@cache
def lemma(word: str) -> str:
    return simplemma.lemmatize(word.lower(), "en").lower()


def _parse(text: str) -> Doc:
    with _lock:
        doc = _ENGLISH.tokenizer(text)
    for token in doc:
        token.lemma_ = lemma(token.text)
    return doc


class CueMatcher:
    def __init__(self, cues: Mapping[int, Sequence[Cue]]) -> None:
        self._matcher = Matcher(_ENGLISH.vocab, validate=True)
        self._cues = [(label, cue) for label, own in cues.items() for cue in own]
        for number, (_, cue) in enumerate(self._cues):
            try:
                self._matcher.add(f"cue {number}", _patterns(cue))
            except Exception as error:  # spaCy's, pydantic's or re's, by what is wrong.
                raise CoderError(
                    f"the cue {cue} is neither a phrase nor a spaCy token pattern, "
                    "such as [{LEMMA: take}, {LOWER: her}]."
                ) from error

    def find(self, text: str) -> list[Hit]:
        if not len(self._matcher):
            return []
        hits = []
        for span in self._matcher(_parse(text), as_spans=True):
            label, cue = self._cues[int(span.label_.split()[1])]
            hits.append(
                Hit(
                    label,
                    span.start_char,
                    span.end_char,
                    cue if isinstance(cue, str) else span.text,
                )
            )
        return sorted(hits, key=lambda hit: (hit.start, -hit.end))


def _patterns(cue: Cue) -> list[list[dict[str, Any]]]:
    if not isinstance(cue, str):
        untrainable = any(key.upper() in _NEEDS_TRAINING for token in cue for key in token)
        return [] if untrainable else [cue]
    tokens = _parse(" ".join(cue.strip('"').split()))
    gap = {"IS_SPACE": True, "OP": "?"}  # A phrase may run over a line break.
    exact = [{"LOWER": token.lower_} for token in tokens]
    # `helped` stands for all of `help`, but `elder` does not stand for `old`.
    bases = [{t.lower_, t.lemma_ if t.lemma_[0] == t.lower_[0] else t.lower_} for t in tokens]
    inflected = [{"LEMMA": {"IN": sorted(forms)}} for forms in bases]
    forms: list[list[dict[str, Any]]] = [exact] if cue.startswith('"') else [exact, inflected]
    return [[each for token in form for each in (gap, token)][1:] for form in forms]
