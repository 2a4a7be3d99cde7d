"""The demo's practice round, where a demo meets another copy or another study."""

import shutil

import pytest

from coder.study.coding.tour import declare_demo


async def test_two_demos_merge_their_practice(sample, app, tmp_path):
    declare_demo(sample.folder)
    demos = {"ana": sample, "ben": sample.at(shutil.copytree(sample.folder, tmp_path / "bens"))}
    for name, demo in demos.items():
        async with app(demo, who=name) as newcomer:
            await newcomer.press("1 enter")
    sample("merge", str(tmp_path / "bens"), "--yes")
    progress = sample.json("status")["progress"]
    finished = {row["coder"]: row["finished"] for row in progress if row["round"] == "practice"}
    assert finished == {"ana": 1, "ben": 1}


@pytest.mark.live
async def test_the_demos_folder_adds_no_round_to_a_study_on_a_server(stocked, empty_database, app):
    stocked("copy", empty_database)
    declare_demo(stocked.folder)
    stocked.url = empty_database
    async with app(stocked) as ana:
        await ana.press("1 enter")
    assert [row["round"] for row in stocked.json("status")["progress"]] == ["main"]
