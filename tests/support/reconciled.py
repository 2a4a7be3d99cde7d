"""A study that two model coders read, and a third reconciled."""

NAMES = [f"d{number:02}" for number in range(20)]
MENTORED = {
    "reader-a": NAMES[:10],
    "reader-b": NAMES[2:12],
    "model-reader": NAMES[:11],
    "other": NAMES[5:15],
}
"""The sources both find it in 8, neither in 8, and each alone in 2: kappa is (.8 - .5) / .5."""
SOURCES = ["reader-a", "reader-b"]


def readings(name, mentored, documents=NAMES, **cells):
    return [
        {"document": document, "coder": name, "code": "mentorship" * (document in mentored)} | cells
        for document in documents
    ]


def add_texts(coder):
    texts = [
        {"id": name, "kind": "story", "text": f"A tale of {name}.", "gender": gender}
        for name, gender in zip(NAMES, ["female"] * 10 + ["male"] * 10, strict=True)
    ]
    coder("import", "texts", coder.table("texts.csv", texts))


def add_models(coder, reconciled_into=None):
    if reconciled_into is None:
        reconciled_into = dict.fromkeys(SOURCES, "model-reader")
    rows = [
        row | {"reconciled_into": reconciled_into.get(name, "")}
        for name, mentored in MENTORED.items()
        for row in readings(name, mentored, coder_kind="model")
    ]
    coder("import", "codings", coder.table("models.csv", rows))


def add_person(coder):
    rows = readings("ana", NAMES[:3], NAMES[:6])
    coder("import", "codings", coder.table("ana.csv", rows))
