"""The model coder to offer beside people's readings, and whether it has read far more."""

from typing import NamedTuple

from coder.study import Study
from coder.study.corpus.document_set import DocumentSet
from coder.study.ratings.final import FinalReadings, best_model
from coder.study.ratings.resolving import documents_in
from coder.study.ratings.scope import Scope

_FAR_MORE = 3


class OfferedModel(NamedTuple):
    name: str
    has_read_far_more: bool
    """Than the scope's own readings cover."""


def offered_model(study: Study, scope: Scope) -> OfferedModel | None:
    """Give the one that would stand in for people, if any has read the scope's documents."""
    if not study.coders.models():
        return None
    with study.db.transaction():
        documents = DocumentSet(study.db, documents_in(study, scope))
        if not (model := best_model(study, documents)):
            return None
        by_model, in_scope = (
            int(FinalReadings(study, documents, whose).is_counted.sum())
            for whose in (Scope(coder=model.name), scope)
        )
    return OfferedModel(model.name, by_model >= _FAR_MORE * in_scope)
