"""Nothing that was shown is lost, and the screen goes on answering."""

import asyncio
import re
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from textual import events

from coder.errors import CoderError
from coder.text.cleaning import without_long_runs
from tests.support import rows_of
from tests.support.driver import until
from tests.support.server import completion


def memos(ui):
    return [text for (text,) in ui.sql("SELECT text FROM memo")]


def move(folder, copy):
    shutil.rmtree(folder)
    return copy


def replace(folder, copy):
    (copy / "study.db").replace(folder / "study.db")
    return folder


@pytest.mark.parametrize("take_away", [move, replace])
async def test_a_study_that_is_taken_away_is_refused_and_its_work_rescued(
    stocked, app, tmp_path, take_away
):
    copy = shutil.copytree(stocked.folder, tmp_path / "copy")
    async with app(stocked) as ui:
        await ui.press("1")
        survivor = stocked.at(take_away(stocked.folder, copy))
        await ui.press("j 2")
        assert "moved, deleted or replaced" in ui.notices
        rescued = re.search(r"is in (\S+\.db)", ui.notices)[1]
        survivor("check")
        assert survivor.exported("codings") == []
    survivor("merge", rescued, "--yes")
    assert [row["code"] for row in survivor.exported("codings")] == ["mentorship"]


async def test_a_copy_of_the_file_alone_has_the_work_once_the_app_is_idle(stocked, app):
    async with app(stocked) as ui:
        await ui.press("1")
        await until(lambda: not (stocked.folder / "study.db-wal").stat().st_size)
        assert len(rows_of(shutil.copy(stocked.folder / "study.db", "alone.db"))["coding"]) == 1


@pytest.fixture
def lock(stocked):
    with closing(sqlite3.connect(stocked.folder / "study.db")) as other:
        yield other


@pytest.mark.parametrize(
    ("keys", "second"), [("1 M x escape j 4", "autonomous"), ("o 1 1", "orientation")]
)
async def test_keys_wait_in_order_for_another_writer(stocked, app, lock, keys, second):
    async with app(stocked) as ui:
        lock.execute("BEGIN IMMEDIATE")
        ui.send(*keys.split())
        await until(lambda: "Waiting for another program" in ui.notices)
        assert ui.codings() == []
        lock.rollback()
        await until(lambda: len(ui.codings()) == 2 and not ui.notices)
        assert dict(ui.codings()).keys() == {"mentorship", second}
        assert dict(ui.codings())["mentorship"] == "Mei lived by a river."


async def test_the_keys_that_wait_can_be_given_up(stocked, app, lock):
    async with app(stocked) as ui:
        lock.execute("BEGIN IMMEDIATE")
        ui.send("1", "j")
        await until(lambda: "Waiting" in ui.notices)
        await ui.press("ctrl+g")
        lock.rollback()
        ui.send("4")
        await until(ui.codings)
        assert ui.codings() == [("autonomous", "Mei lived by a river.")]


async def test_a_memo_is_saved_while_it_is_open_with_pastes_in_their_place(stocked, app):
    async with app(stocked) as ui:
        ui.send("M", "a")
        ui.app.post_message(events.Paste("b\r\nc"))
        ui.send("d")
        await until(lambda: memos(ui) == ["ab\ncd"])


async def test_a_memo_that_could_not_be_saved_is_saved_when_it_can_be(stocked, app, lock):
    async with app(stocked) as ui:
        lock.executescript("CREATE TRIGGER full BEFORE INSERT ON memo BEGIN SELECT json('{'); END")
        await ui.press("M", "kept", "escape escape")
        assert "not saved" in ui.notices and "kept" in ui.screen
        lock.executescript("DROP TRIGGER full")
        await ui.press("escape")
        assert memos(ui) == ["kept"]


@pytest.mark.parametrize(("key", "column"), [("M", "text FROM memo"), ("m", "memo FROM coding")])
async def test_two_windows_keep_both_memos_and_store_one_tag(stocked, app, key, column):
    async with app(stocked) as first, app(stocked) as second:
        first.send("1")
        second.send("1")
        await first.press(key)
        await second.press(key)
        await first.press("", "one", "escape")
        await second.press("", "two", "escape")
        assert len(first.codings()) == 1
        assert first.sql(f"SELECT {column}") == [("one\n\ntwo",)]


async def test_a_burst_of_refusals_is_one_notice(stocked, app):
    async with app(stocked) as ui:
        await ui.press("backspace " * 60)
        assert ui.notices.count("no coding here") == 1


async def test_a_held_tab_loads_only_the_screen_that_it_ends_on(stocked, app):
    async with app(stocked) as ui:
        await ui.press("tab " * 19)
        assert ui.app.current_mode == "corpus"
        assert {name for name, stack in ui.app._screen_stacks.items() if stack} <= {
            "_default",
            "code",
            "corpus",
        }


async def test_undo_goes_on_past_what_is_skipped(stocked, app):
    stocked("--as", "ana", "codebook", "add", "late")
    stocked("--as", "ana", "round", "new", "blind", "--coders", "ana,ben")
    stocked("--as", "ana", "round", "unblind", "blind", "--reason", "Saw it.")
    assert "undo --skip" in stocked.refuses("--as", "ana", "undo")
    async with app(stocked) as ui:
        await ui.press("u")
        assert "ctrl+u goes on" in ui.notices
        await ui.press("ctrl+u ctrl+u u")
        assert ui.sql("SELECT name FROM code WHERE name = 'late'") == []
        assert ui.sql("SELECT name FROM round WHERE name = 'blind'") == [("blind",)]
    stocked("check")


@pytest.mark.parametrize("keys", [["pagedown"] * 14, ["end"] + ["pageup"] * 14])
async def test_paging_shows_every_line_of_a_tall_sentence(stocked, app, keys):
    words = [f"w{number}x" for number in range(700)]
    stocked.add_texts({"tall": f"It began. And {' '.join(words)}. It ended."})
    async with app(stocked, size=(120, 24)) as ui:
        await ui.press("> > > > escape")
        seen = ui.screen
        for key in keys:
            await ui.press(key)
            seen += ui.screen
        assert [word for word in words if word not in seen] == []


async def test_a_rule_is_for_the_code_that_was_just_settled(stocked, app):
    stocked.add_codings(["mei,ana,mentorship,0,21", "mei,ben,autonomous,0,21"])
    async with app(stocked) as ui:
        await ui.press("f4")
        await ui.press("end enter")
        assert "mentorship · 1 of 2" in ui.screen
        await ui.press("1 r")
        assert "A rule for mentorship" in ui.screen
        await ui.press("escape r")
        assert "A rule for autonomous" in ui.screen


async def test_a_closed_round_offers_no_queue_to_read_again(stocked, app):
    async with app(stocked) as ui:
        await ui.press("enter")
        stocked("--as", "ana", "round", "new", "second", "--coders", "ana", "--no-blind")
        await ui.press("f6 end enter enter")
        stocked("--as", "ana", "codebook", "add", "late")
        stocked("--as", "ana", "round", "close", "second", "--yes")
        await ui.press("f3 end r")
        assert "second is closed" in ui.screen and "Queue them" not in ui.screen


@pytest.mark.parametrize("unit", ["!", "😀", "_", "'s", "?!"])
def test_a_looping_models_punctuation_never_reaches_the_tokenizer(unit):
    text = f"A wise old aunt{unit * 8000} Then a wise old uncle."
    assert len(without_long_runs(text)) == len(text)
    assert max(map(len, without_long_runs(text).split())) < 30


def test_cues_are_found_in_their_places_after_a_long_run(stocked):
    stocked.add_texts({"loop": f"She was wise{'!' * 200_000} Then a wise old uncle came."})
    stocked("autocode", "--with", "cues")
    codings = stocked.exported("codings", "--where", "id=loop")
    assert [row["quote"] for row in codings] == ["Then a wise old uncle came."]


@pytest.mark.slow
async def test_more_like_this_shows_early_results_and_keeps_the_row_being_read(stocked, app):
    texts = {f"filler-{number}": f"Snow fell on day {number}." for number in range(60)}
    stocked.add_texts({"near": "A river ran by.", **texts, "nearest": "Mei lived by a river too."})
    async with app(stocked) as ui:
        await ui.press("F")
        assert re.search("A river ran by.*Mei lived by a river too", ui.screen, re.DOTALL)
        assert "still looking" not in ui.screen


def test_work_that_ends_after_the_study_has_gone_is_not_called_done(stocked, tmp_path):
    refused = pytest.raises(CoderError, match="All your work is in")
    with stocked.open() as study, refused, study.history.act("late", step="summary"):
        shutil.rmtree(stocked.folder)
    (rescued,) = tmp_path.glob("*-rescued.db")
    assert rows_of(rescued)["action"][-1]["label"] == "late"


async def test_a_busy_learner_leaves_threads_for_other_work(coder, app, monkeypatch):
    coder.add_texts({f"d{n}": "Some text." for n in range(6)})
    async with app(coder) as ui:
        monkeypatch.setattr("coder.tui.screens.code.suggester._FEWEST_READINGS", 0)
        monkeypatch.setattr(ui.app.tutor, "suggest", lambda _: ([], {}))
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
        with ui.app.tutor.turn:
            for _ in range(4):
                ui.send(">")
                await asyncio.sleep(0.3)
            ui.send("E", *"texts", "enter", "enter")
            await until((coder.folder / "exports" / "texts.csv").exists)
        await ui.settle()


async def test_quitting_does_not_wait_for_the_queue_to_be_ordered(stocked, app, monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()

    def rank(*_):
        has_begun.set()
        may_end.wait(120)
        raise CoderError("The app is closing.")

    async with app(stocked) as ui:
        monkeypatch.setattr(ui.app.tutor, "call", rank)
        ui.send("P", "1")
        await until(has_begun.is_set)
        ui.send("q")
        try:
            await until(lambda: not ui.app.is_running)
        finally:
            may_end.set()


async def test_a_study_that_is_deleted_during_a_run_is_a_notice(coder, server, app):
    def answer(_request):
        (coder.folder / "study.db").unlink(missing_ok=True)
        return completion("A tale.")

    server.answer = answer
    (coder.folder / "corpus").mkdir(exist_ok=True)
    (coder.folder / "corpus/stories.yaml").write_text("name: stories\nrepeats: 1\nturns: [Hello]")
    async with app(coder, size=(200, 50)) as ui:
        await ui.press("f5 enter", "m", "tab", server.url, "enter")
        assert "moved, deleted or replaced" in ui.notices
