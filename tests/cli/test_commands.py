import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from coder.study.store.tables import metadata

HEAVY = {"alembic", "numpy", "openai", "pandas", "spacy", "sqlalchemy", "textual", "torch"}


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [(["--help"], set()), (["status"], {"sqlalchemy"}), (["agreement"], {"sqlalchemy", "numpy"})],
)
def test_a_command_loads_only_what_it_needs(coder, arguments, allowed):
    command = [sys.executable, "-X", "importtime", "-m", "coder", "-C", coder.folder, *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert {line.split("|")[-1].strip() for line in log.splitlines()} & HEAVY == allowed


def test_init_makes_a_study_that_is_found_from_below(coder):
    coder.at(".")("init", "new")
    status = coder.at("new/exports").json("status")
    assert (status["documents"], status["codes"], status["coders"]) == (0, 17, [])
    assert "holds a study already" in coder.at(".").refuses("init", "new")


def test_a_failed_init_leaves_nothing(coder):
    Path("bad.yaml").write_text("codes: [")
    coder.at(".").refuses("init", "new", "--codebook", "bad.yaml")
    assert not Path("new").exists()


def test_outside_a_study_the_remedy_is_named(coder):
    assert "coder init" in coder.at(".").refuses("status")
    assert "needs a terminal" in coder.refuses()
    assert "missing.csv: No such file" in coder.refuses("import", "texts", "missing.csv")
    assert coder.run("export", "everything").status == 2


def test_the_migrations_build_the_schema_that_the_code_uses(coder):
    engine = sa.create_engine(f"sqlite:///{coder.folder / 'study.db'}", poolclass=sa.NullPool)
    with engine.connect() as connection:
        own = {"include_name": lambda name, *_: not (name or "").startswith("search")}
        assert compare_metadata(MigrationContext.configure(connection, opts=own), metadata) == []


def test_a_newer_or_damaged_study_is_refused_untouched(coder):
    path = coder.folder / "study.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    assert "newer coder" in coder.refuses("status")
    assert path.read_bytes() == before
    path.write_text("This is not a database, whatever its name says.")
    assert "not a database" in coder.refuses("status")


def test_outside_text_reaches_the_terminal_as_text(coder):
    coder.add_texts({"a": "One. Two."})
    name = "[/b]\x1b[2J[laughs]龙"
    said = (
        coder.add_codings([f"a,{name},{name},0,3", "a,ben,,,"])
        + coder("agreement")
        + coder("status")
    )
    assert "\x1b" not in said
    assert said.count("[/b]␛[2J[laughs]龙") >= 5


def test_the_demo_prints_its_status_and_model_labelled_agreement(coder):
    said = coder.at(".")("demo")
    assert "reader-a (model) and reader-b (model)" in said
    assert "Model-labelled" in said
    assert coder.at(".")("demo") == said
