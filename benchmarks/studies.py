"""Large made-up studies."""

import json
import random
from pathlib import Path

from coder.starting import make_study
from coder.study import Study
from coder.study.corpus.documents import Text
from coder.study.ratings import coverage
from coder.study.readings.readings import reading_uuid
from coder.study.revising import editing
from coder.study.store import tables as t

_VOCABULARY = "the a girl boy river old taught helped village found went home with her his and then"
WORDS = _VOCABULARY.split()
SENTENCES = 12


def real_stories():
    """Return 64 long stories that SmolLM2-1.7B-Instruct wrote for the design `stories`."""
    with Path(__file__).with_name("stories.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def story(draw, sentences=SENTENCES):
    text = [" ".join(draw.choices(WORDS, k=9)).capitalize() + "." for _ in range(sentences)]
    if draw.random() < 0.1:
        text[0] = "A dragon came."
    return " ".join(f"{each}\n" if n % 6 == 5 else each for n, each in enumerate(text))


def build(root, documents, coders, marks, codebook="themes", long_words=0):
    """`marks(codes)` gives, for one document, each coder's pairs of a code and a sentence."""
    if (root / "coder.toml").exists():
        return root
    draw = random.Random(1)
    make_study(root, "ana", codebook)
    with Study(root, "ana") as study, study.db.transaction(write=True):
        for n in range(20 if codebook == "none" else 0):
            editing.add(study, f"code {n}")
        texts = (
            Text(
                f"story-{n:06}",
                story(draw),
                "story",
                {"gender": ("female", "male")[n % 2], "origin": "ABCD"[n // 2 % 4]},
            )
            for n in range(documents)
        )
        if long_words:
            study.documents.add([Text("transcript", story(draw, long_words // 9))])
        study.documents.add(texts)
        tree = study.codebook.tree()
        tags = [code.id for code in tree if code.is_tag]
        people = [study.coders.ensure(name) for name in coders]
        main, readings, codings = study.rounds.main(), [], []
        for document in study.documents.each(study.documents.ids()):
            if document.name == "transcript":
                own = [
                    [
                        (draw.choice(tags), n)
                        for n in draw.sample(range(len(document.sentences)), 2000)
                    ]
                ]
            else:
                own = marks(tags)
            for coder, pairs in zip(people, own, strict=False):
                key = len(readings) + 1
                uuid = reading_uuid(main, coder, document.uuid)
                readings.append((key, uuid, coder.id, document.id))
                codings += [(key, code, *document.sentences[n]) for code, n in pairs]
        state = {"round_id": 1, "finished": True, "covers": coverage.of_codes(tree, tree)}
        names = ("id", "uuid", "coder_id", "document_id")
        study.db.insert_many(
            t.readings, (dict(zip(names, row, strict=True)) | state for row in readings)
        )
        names = ("reading_id", "code_id", "start", "end")
        study.db.insert_many(t.codings, (dict(zip(names, row, strict=True)) for row in codings))
    return root
