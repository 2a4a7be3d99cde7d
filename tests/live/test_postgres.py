"""What only a server needs. `make test-live` also runs the study's other tests on one."""

import pytest

from tests.support import contents

pytestmark = pytest.mark.live


async def test_a_team_moves_to_a_server_and_back(stocked, empty_database, app):
    stocked("import", "texts", stocked.table("long.csv", [{"text": "Hi.", "prompt": str(7**4000)}]))
    stocked("copy", empty_database)
    assert "holds a study already" in stocked.refuses("copy", empty_database)
    server = stocked.at("joined")
    server.url = empty_database
    server("init")
    async with app(server) as ana:
        await ana.press("j 1 o 1 enter f2 /", "code:mentorship paint sort:origin", "enter")
        assert "1 document" in ana.screen
        for keys in ("f3 enter g", "enter", "f4", "f6", "T", "B", "W", "1"):
            await ana.press(keys)
    server("copy", "back")
    with server.open() as there, stocked.at("back").open() as back:
        assert contents(back) == contents(there)
    assert stocked.at("back").json("status")["codings"] == 4
