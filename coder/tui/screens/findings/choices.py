"""What the Findings screen's pickers offer: for each label, the question that it would ask."""

from dataclasses import replace

from coder.analysis.comparison.factors import group_names
from coder.analysis.comparison.question import SUBJECT, WORDS, Question
from coder.analysis.comparison.speakers import speakers_factors
from coder.analysis.words.ranking import HIDDEN, PARTS_OF_SPEECH
from coder.report.findings import Asked
from coder.study.coding.coder_view import CoderView


def _variables(view: CoderView) -> list[str]:
    """A choice code can stand wherever a variable can."""
    choices = (code.name for code in view.study.codebook.tree().active() if code.kind == "choice")
    of_speakers = speakers_factors(view.study)
    return list(dict.fromkeys([*view.variable_names(), *of_speakers, "kind", *choices]))


def groupings(view: CoderView, question: Question, crossed_with: list[str]) -> dict[str, Question]:
    return {
        name: replace(
            question,
            by=list(dict.fromkeys([*crossed_with, name])),
            baseline=None,
            within=[other for other in question.within if other != name],
            adjust=[other for other in question.adjust if other != name],
        )
        for name in [*_variables(view), SUBJECT]
    }


def strata(view: CoderView, question: Question) -> dict[str, Question]:
    questions = {"(nothing)": replace(question, within=())}
    for name in _variables(view):
        if name not in (*question.by, *question.adjust):
            questions[name] = replace(question, within=[name])
    return questions


def adjustments(view: CoderView, question: Question) -> dict[str, Question]:
    questions = {"(nothing)": replace(question, adjust=())}
    for name in [WORDS, *_variables(view)]:
        if name not in (*question.by, *question.within, *question.adjust):
            label = f"{WORDS}: a document's length" if name == WORDS else name
            questions[label] = replace(question, adjust=[*question.adjust, name])
    return questions


def baselines(view: CoderView, question: Question) -> dict[str, Question]:
    return {group: replace(question, baseline=group) for group in group_names(view.study, question)}


def clusterings(view: CoderView, question: Question) -> dict[str, Question]:
    questions = {"(as the design has them)": replace(question, cluster="")}
    for name in ["none", *view.variable_names(), *speakers_factors(view.study)]:
        questions[name] = replace(question, cluster=name)
    return questions


def kinds_of_words(asked: Asked) -> dict[str, Asked]:
    choices = {"the usual words": replace(asked, keep=(), pos=())}
    for name, label in HIDDEN.items():
        choices[f"also {label}"] = replace(asked, keep=(*asked.keep, name))
    for part_of_speech in PARTS_OF_SPEECH:
        choices[f"only {part_of_speech}"] = replace(asked, pos=(part_of_speech,))
    return choices
