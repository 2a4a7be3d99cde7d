"""Write a study with every kind of row to `tests/studies/`, for later releases to open."""

import json
import lzma
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from coder.pictures import Picture
from coder.study.codebook.adoptions import ProposedSpan
from coder.study.coding.coder_view import CoderView
from coder.study.coding.suggestion import Suggestion
from coder.study.corpus.documents import Text
from coder.study.ratings.shared import shared_readings
from coder.study.revising import editing
from coder.study.store.history import now
from coder.study.store.migrations import revisions
from coder.study.store.tables import Adoption
from coder.study.team.consensus import Reconciliation
from tests.conftest import Command
from tests.support import CODEBOOK, ROOT, TEXTS
from tests.support.pictures import drawn
from tests.support.server import Server, completion


def fill(coder):
    Path("book.yaml").write_text(CODEBOOK, "utf-8")
    coder.at(".")("init", "study", "--codebook", "book.yaml")
    coder("plan", "--by", "gender", "--code", "mentorship,orientation=mixed", "--name", "first")
    coder("plan", "--by", "origin", "--code", "autonomous", "--where", "kind=story")
    coder("import", "texts", coder.table("texts.csv", TEXTS))
    Path("talk.yaml").write_text(
        "name: talk\nfactors: {who: [Zoë]}\nturns: ['On {who} 😀', 'Why?']", "utf-8"
    )
    with Server() as server:
        coder("generate", "talk.yaml", "--model", "m", "--base-url", server.url)
        tags = [{"code": "mentorship", "sentences": [2], "rationale": "She is taught."}]
        server.answer = lambda _: completion(json.dumps({"tags": tags}))
        llm = ("--with", "llm", "--model", "m", "--base-url", server.url, "--yes")
        coder("autocode", *llm, "--where", "kind=story")
    Path("chat.txt").write_text("Ina: Who tought you?\nPia: My aunt.\nIna: When?\nPia: At nine.")
    coder("import", "texts", "chat.txt")
    coder("import", "variables", coder.table("people.csv", [{"id": "Pia", "role": "tailor"}]))
    coder("correct", "chat", "tought", "taught")
    coder("speakers", "--exclude", "Ina")
    coder("language", "de", "--where", "id=chat")
    coder("language", "fr")
    coder("language", "en", "--add-stop", "aunt")
    coder("autocode", "--with", "cues")
    by_models = [
        {"document": "mei", "coder": name, "coder_kind": "model", "code": "mentorship"}
        | {"reconciled_into": into, "coder_description": f"The model {name}, asked once."}
        for name, into in {"one": "both", "other": "both", "both": ""}.items()
    ]
    coder("import", "codings", coder.table("models.csv", by_models))
    coder("plan", "--withdraw", "2", "--reason", "Too few origins.")
    coder("round", "new", "pilot", "--coders", "ana,ben,cy", "--no-blind", "--pilot")
    coder("round", "handout", "pilot", "cy")
    for who, folder in (("ana", coder), ("ben", coder), ("cy", coder.at("study/exports/pilot-cy"))):
        with folder.open(who) as study:
            desk, tree = CoderView(study), study.codebook.tree()
            reading = desk.reading(study.documents.named(TEXTS[0]["id"]).id)
            first, second = map(tuple, reading.document.sentences[:2])
            reading.toggle(tree.named("mentorship"), first if who == "ana" else second)
            reading.write_memo(reading.taggings[0], "Unsure.")
            reading.name_subject(reading.taggings[0], "Mei")
            reading.rate(tree.named("characters"), "2")
            reading.dismiss(Suggestion(tree.named("autonomous").id, first, ""))
            reading.finish(tree)
            study.memos.write(desk.coder, reading.document, f"By {who}.")
            desk.keep_place()
    with coder.open() as study:
        study.documents.add([Text.of_picture("red", Picture.checked(drawn(), ""), {"hue": "red"})])
        settling = Reconciliation(study, shared_readings(study))
        settling.settle(settling.disagreements()[0], [])
        adopt_a_theme(study)
        editing.add(study, "made last")


def adopt_a_theme(study):
    mei, tom = (study.documents.named(name) for name in ("mei", "tom"))
    with study.history.act("adopt rivers") as edit:
        code = study.codebook.insert(edit, "rivers", cues=["river"])
        adoption = Adoption(
            **{"code": code.uuid, "stamp": code.stamps, "who": "ana", "at": now()},
            **{"query": "kind:story", "unit": "sentence", "only_uncoded": False, "inside": []},
            **{"embedder": "", "seed": 0, "themes": 2, "by": ["gender"], "p_adjusted": 0.5},
            **{"proposed_on": [mei.uuid], "tested_on": [tom.uuid], "named_by": ""},
            **{"accepted": 0, "rejected": 0, "merged": 0, "is_split": False},
        )
        study.adoptions.insert(edit, adoption, [ProposedSpan(mei.id, mei.sentences[0], 0.9)])


if __name__ == "__main__":
    target = ROOT / "tests" / "studies" / revisions()[-1]
    target.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ |= {"XDG_CONFIG_HOME": scratch, "LOGNAME": "ana"}
        fill(coder := Command("study"))
        said = {what: coder.exported(what) for what in ("texts", "codings", "provenance")}
        said["agreement"] = coder.json("agreement")["codes"]["mentorship"]["cohen_kappa"]["value"]
        (target / "expected.json").write_text(json.dumps(said, indent=1))
        for name, folder in {"study": "study", "handout": "study/exports/pilot-cy"}.items():
            (target / f"{name}.db.xz").write_bytes(
                lzma.compress(Path(folder, "study.db").read_bytes())
            )
