import asyncio
import sys
from queue import Queue

import pytest
from PIL import Image

from coder.tui.widgets.picture import PictureView
from tests.support.pictures import drawn, on_its_side, save


@pytest.fixture
def pictured(coder):
    save("in/nurse/1.png", drawn("red"))
    save("in/pilot/2.jpg", on_its_side())
    coder("import", "pictures", "in")
    return coder


def shown(driver):
    return driver.app.screen.query_one(PictureView).picture


async def test_a_picture_is_shown_tagged_and_rated_as_a_whole(app, pictured):
    pictured.add_texts({"story": "Mei lived by a river."})
    async with app(pictured) as driver:
        assert shown(driver).getpixel((0, 0)) == (255, 0, 0)
        assert "nurse/1" in driver.screen
        assert "▀▀▀▀" in driver.screen
        await driver.press("1 4 4 v l ] } j o 3 enter")
        assert shown(driver).size == (20, 40)
        await driver.press("enter")
        assert "Mei lived" in driver.screen
        assert "▀" not in driver.screen
        assert driver.finished() == ["nurse/1", "pilot/2"]
    rows = [row for row in pictured.exported("codings") if row["code"]]
    assert {(row["document"], row["code"], row["value"] or "") for row in rows} == {
        ("nurse/1", "mentorship", ""),
        ("nurse/1", "orientation", "mixed"),
    }


@pytest.mark.parametrize("key", ["X", "+", "#", "F", "/", "ctrl+e"])
async def test_a_key_that_needs_words_says_so(app, pictured, key):
    async with app(pictured) as driver:
        await driver.press(f"1 {key}")
        assert "this document is a picture" in driver.notices


async def test_the_viewer_gets_no_name_and_no_metadata(app, pictured, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("coder.tui.viewer._launch", lambda path: opened.put(path) or True)
    async with app(pictured) as driver:
        await driver.press("> @")
        path = opened.get(timeout=60)
    assert "pilot" not in str(path)
    with Image.open(path) as image:
        assert (image.size, dict(image.getexif())) == ((20, 40), {})


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux opens files with xdg-open.")
async def test_a_viewer_that_fails_says_so(app, pictured, monkeypatch, tmp_path):
    opener = save(tmp_path / "bin/xdg-open", b"#!/bin/sh\necho no method >&2\nexit 3\n")
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(opener.parent))
    async with app(pictured) as driver, asyncio.timeout(60):
        await driver.press("@")
        while "No picture viewer opened" not in driver.notices:
            await driver.settle()


async def test_a_blind_round_shows_the_picture_and_not_its_name(app, pictured):
    pictured("round", "new", "r", "--coders", "ana,ben", "--mask")
    async with app(pictured) as driver:
        assert shown(driver)
        await driver.press("1 enter f2")
        for key in ("f2", "f1"):
            await driver.press(key)
            assert "nurse" not in driver.screen
            assert "pilot" not in driver.screen
        assert len(driver.finished()) == 1


async def test_a_disagreement_is_settled_beside_its_picture(app, pictured):
    lines = ["nurse/1,ana,mentorship,,", "nurse/1,ben,,,", "pilot/2,ana,,,", "pilot/2,ben,,,"]
    pictured.add_codings(lines)
    async with app(pictured) as driver:
        await driver.press("f4")
        await driver.press("enter")
        assert "1 ana: present   2 ben: absent" in driver.screen
        assert shown(driver).getpixel((0, 0)) == (255, 0, 0)
        await driver.press("1")
    settled = pictured.exported("codings", "--coder", "consensus")
    assert [(row["document"], row["code"]) for row in settled if row["code"]] == [
        ("nurse/1", "mentorship")
    ]


async def test_the_app_imports_a_folder_of_pictures(app, coder):
    save(coder.folder / "in/nurse/1.png", drawn())
    async with app(coder) as driver:
        await driver.press("ctrl+o", "in", "tab right right right right enter")
        await driver.press("", "job", "enter")
        await driver.press("enter")
        assert driver.sql("SELECT name, value FROM variable") == [("job", "nurse")]


async def test_a_purge_says_beforehand_that_the_replies_go_too(app, pictured, server):
    asking = "--about", "id:nurse/1", "--model", "m", "--base-url", server.url
    pictured("generate", "caption", *asking)
    async with app(pictured) as driver:
        await driver.press("f2 #")
        assert "1 reply" in driver.screen
        await driver.press("Y escape")
    assert [row["id"] for row in pictured.exported("texts")] == ["pilot/2"]


async def test_a_small_screen_keeps_the_picture_in_view_while_she_rates_it(app, pictured):
    async with app(pictured, size=(80, 24)) as driver:
        assert "v words" not in driver.screen
        await driver.press("escape o")
        box = driver.app.screen.query_one("#box").region
        picture = driver.app.screen_stack[0].query_one(PictureView).region
        assert picture.height >= 10
        assert not picture.overlaps(box)
        await driver.press("D")
        await driver.press("3")
        assert [code for code, _ in driver.codings()] == ["orientation"]
