"""The codebook, and how it changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from coder.display import count, joined
from coder.report.methods.passages import Passage, ToSupply, dates, paragraph
from coder.report.tables.discovered import discovered_sentences
from coder.study import Study
from coder.study.publishing.record import CodeChange, code_changes, late_covers
from coder.study.readings.rounds import version

_WORDING = {"definition", "include", "exclude", "examples", "levels", "kind"}


def codebook(study: Study) -> Iterator[Passage]:
    kinds = Counter(code.kind for code in study.codebook.tree().active())
    if not kinds:
        return
    sizes = joined([count(size, kind) for kind, size in kinds.items()])
    now = version(study.rounds.codebook_now())
    yield paragraph([f"The final codebook, version {now}, has {sizes}."], _changes(study))
    if covering := paragraph(_covers(study)):
        yield covering
    if discovered := paragraph(discovered_sentences(study)):
        yield discovered
    yield ToSupply("where the codes came from, and why any were changed.")


def _changes(study: Study) -> Iterator[str]:
    heirs = {uuid: code.name for code in study.codebook.tree() for uuid in code.absorbed}
    stamps_seen: set[str] = set()
    events = [
        (changed, *event)
        for changed in code_changes(study)
        if (event := _event(changed, heirs, stamps_seen))
    ]
    for (day, is_late), of_day in groupby(
        events, lambda event: (event[0].at[:10], event[0].is_after_coding)
    ):
        codes_by_verb: dict[str, dict[str, None]] = defaultdict(dict)
        for _, verb, code in of_day:
            codes_by_verb[verb][code] = None
        done = [f"{verb} {joined(list(codes), 8)}" for verb, codes in codes_by_verb.items()]
        when = f"On {day}, after coding had begun" if is_late else f"On {day}"
        yield f"{when}, its authors {'; '.join(done)}."


def _event(
    changed: CodeChange, heirs: dict[str, str], stamps_seen: set[str]
) -> tuple[str, str] | None:
    """A verb and its object. A new key, colour or cue changes no meaning, and is no event."""
    name, before, after = changed.name, changed.change.before, changed.change.after
    if changed.change.values.get("probe"):
        return None
    if after is None:
        heir = heirs.get(changed.change.key["uuid"])
        return ("merged", f"{name} into {heir}") if heir else ("deleted", name)
    is_split = after.get("stamps") in stamps_seen
    stamps_seen.add(after.get("stamps") or "")
    if before is None:
        return "split off" if is_split else "added", name
    if "stamps" in after:
        return "redefined", name
    if "name" in after:
        return "renamed", f"{before['name']} as {name}"
    if "retired" in after:
        return "retired" if after["retired"] else "restored", name
    if after.keys() & _WORDING and "absorbed" not in after:
        return "reworded", name
    return ("moved", name) if "parent_id" in after else None


def _covers(study: Study) -> Iterator[str]:
    covers = list(late_covers(study))
    if covers:
        yield "A reading counts only for the codes that its coder had before her, or later covered."
    for who, at, readings, codes in covers:
        yield (
            f"{who} declared {dates([at])} that {count(readings, 'finished reading')} count for "
            f"{joined(codes, 8)}, as absent wherever unmarked."
        )
    if covers:
        yield "Whether those documents were read again for these codes is not on record."
