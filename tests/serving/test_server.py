"""The real server, on loopback."""

import asyncio
import json
import socket
import stat
from pathlib import Path

import aiohttp
import pytest
from yarl import URL

from coder.serving.address import Address
from coder.serving.links import Links
from tests.support import stand_in_for_torch
from tests.support.links import ESCAPE, Window, children_of, rows, serving, start_round, until

FILES = ("/page.js", "/page.css", "/terminal.js", "/terminal.css", "/font.ttf")
WELCOME = "this is how to code"
MEMOS = "SELECT memo FROM coding"


@pytest.fixture
def team(coder):
    start_round(coder, ["ana", "ben"])
    return coder


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as opened:
        yield opened


def secret_of(link):
    return link.rpartition("/")[2]


async def answers(session, link, **headers):
    """The status of each route under a link, and of its socket."""
    statuses = set()
    for route in ("", *FILES, "/socket"):
        async with session.get(link + route, headers=headers) as response:
            statuses.add(response.status)
            assert response.status != 403 or len(await response.read()) < 100
    with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
        await session.ws_connect(f"{link}/socket", headers=headers)
    return statuses | {refusal.value.status}


async def status(session, link, **headers):
    async with session.get(link, headers=headers) as response:
        return response.status


async def test_only_a_whole_secret_from_the_servers_own_page_gets_anything(team, session):
    with serving(team.folder) as served:
        link = served.links["ana"]
        root, _, secret = link.rpartition("/")
        assert list(served.links) == ["ana", "ben"]
        assert root.startswith("http://127.0.0.1:")
        assert len(secret) == 64
        assert secret != secret_of(served.links["ben"])
        for route in ("", *FILES):
            async with session.get(link + route) as response:
                assert response.status == 200
                assert response.headers["Referrer-Policy"] == "no-referrer"
                assert "default-src 'self'" in response.headers["Content-Security-Policy"]

        other_end = secret[:-1] + ("0" if secret[-1] != "0" else "1")
        for wrong in (other_end, secret[:-1], secret + "0", secret.upper(), "é" * 64, "static"):
            assert await answers(session, f"{root}/{wrong}") == {403}
        assert await answers(session, root) == {403}
        for path in ("/ws", "/download/key", "/static/js/textual.js", f"/?secret={secret}"):
            assert await status(session, root + path) == 403
        assert await status(session, f"{link}/links.py") == 404
        for origin in ("https://elsewhere.example", "null", "http://127.0.0.1:1"):
            assert await answers(session, link, Origin=origin) == {403}
        assert await answers(session, link, Host="elsewhere.example") == {403}

        with socket.create_connection(("127.0.0.1", URL(link).port)) as garbled:
            garbled.sendall(f"GET /{secret} and a space HTTP/1.1\r\n\r\n".encode())
            assert b"400" in garbled.recv(100)
        assert children_of(served.process.pid) == []
        assert secret not in served.stop()


@pytest.mark.parametrize(
    ("url", "host", "origin", "is_accepted"),
    [
        ("http://127.0.0.1:8765", "localhost:9000", "http://localhost:9000", True),  # A tunnel.
        ("http://127.0.0.1:8765", "[::1]:9000", "http://[::1]:9000", True),
        ("http://127.0.0.1:8765", "localhost:9000", "http://localhost:9001", False),
        ("http://127.0.0.1:8765", "other.example", "http://other.example", False),
        ("https://lab.example/coding", "lab.example", "https://lab.example", True),
        ("https://lab.example/coding", "127.0.0.1:8765", "https://lab.example", True),
        ("https://lab.example", "127.0.0.1:8765", "https://lab.example:8443", False),
        ("https://lab.example", "lab.example", "https://lab.example.org", False),
        ("https://lab.example", "lab.example:port", "http://[", False),
    ],
)
def test_the_origin_holds_through_a_tunnel_and_a_proxy(url, host, origin, is_accepted):
    assert Address(URL(url), is_private=True).accepts(host, origin) == is_accepted


async def test_a_reload_a_second_window_and_a_revocation_lose_nothing(team, session):
    with serving(team.folder) as served:
        link = served.links["ana"]
        first = await Window.open(session, link, WELCOME)
        await first.press(f"{ESCAPE}j1mHalf a")
        await first.socket.close()
        second = await Window.open(session, link, "Half a")
        await second.press(" thought", "Half a thought")
        third = await Window.open(session, link, "Half a thought")
        assert "another window" in await second.farewell()
        assert second.offers_to_open_again
        (app,) = children_of(served.process.pid)
        for pid in (app, served.process.pid):
            for listing in ("cmdline", "environ"):
                assert secret_of(link).encode() not in Path(f"/proc/{pid}/{listing}").read_bytes()

        await third.press(", ended", "ended")
        new = json.loads(team("serve", "--round", "pilot", "--revoke", "Ana"))["links"]
        assert "withdrawn" in await third.farewell()
        assert not third.offers_to_open_again
        assert await answers(session, link) == {403}
        assert await status(session, served.links["ben"]) == 200
        fourth = await Window.open(session, new["ana"])
        assert WELCOME not in await fourth.sees("✎ Half a thought, ended")  # At her sentence.

        team("--as", "lead", "round", "close", "pilot", "--yes")
        assert "round is closed" in await fourth.farewell()
        assert not fourth.offers_to_open_again
        assert "round is closed" in await (await Window.open(session, new["ana"])).farewell()
        printed = served.stop()
    assert "Traceback" not in printed
    assert secret_of(link) not in printed
    assert rows(team, MEMOS) == [("Half a thought, ended",)]


async def test_links_and_the_last_keys_outlive_a_server_that_is_killed(team, session):
    with serving(team.folder) as served:
        window = await Window.open(session, served.links["ben"], WELCOME)
        await window.press(f"{ESCAPE}1mUnsaved", "Unsaved")
        served.process.kill()
        await until(lambda: rows(team, "SELECT count(*) FROM place") == [(1,)])
        await until(lambda: rows(team, MEMOS) == [("Unsaved",)])
    with serving(team.folder, "--url", "https://lab.example/coding/") as again:
        secret = secret_of(served.links["ben"])
        assert again.links["ben"] == f"https://lab.example/coding/{secret}"


@pytest.mark.slow
async def test_her_suggestions_import_no_pytorch(stocked, session, tmp_path):
    trace = stand_in_for_torch(tmp_path / "packages")
    stocked("round", "new", "pilot", "--coders", "ana,ben", "--where", "id=mei", "--suggestions")
    with serving(stocked.folder, path=[trace.parent]) as served:
        window = await Window.open(session, served.links["ana"], WELCOME)
        await window.press(f"{ESCAPE}j", 'cue "teach"')
    assert not trace.exists()


def test_idleness_is_given_in_minutes(team, monkeypatch):
    given = []
    monkeypatch.setattr("coder.serving.server.AppProcess", lambda *parts: given.append(parts[2]))
    monkeypatch.setattr("coder.serving.server.Server.run", lambda *_: None)
    team("serve", "--round", "pilot", "--port", 0, "--idle", 2)
    assert given == [120, 120]


def test_no_file_of_the_study_holds_a_secret_and_a_copy_has_others(team, tmp_path):
    with team.open("lead") as study:
        links = Links(study, "pilot")
    secret = links.secret_of("ana")
    for command in ("backup", "export history", "export project", "round handout pilot ana"):
        team("--as", "lead", *command.split())
    team("--as", "lead", "copy", "copied")
    holders = [
        file
        for file in tmp_path.rglob("*")
        if file.is_file() and secret.encode() in file.read_bytes()
    ]
    assert holders == [links.folder_of("ana") / "secret"]
    assert team.folder not in holders[0].parents
    assert stat.S_IMODE(holders[0].stat().st_mode) == 0o600
    with team.at("copied").open("lead") as copy:
        assert Links(copy, "pilot").holder_of(secret) is None
    holders[0].write_text("")
    assert links.holder_of("") is None


def test_listening_beyond_loopback_warns(team, monkeypatch):
    """The socket is a stand-in, so that nothing listens."""

    class Everywhere(socket.socket):
        def getsockname(self):
            return "0.0.0.0", 8765

    monkeypatch.setattr("coder.serving.address.listen", lambda *_: Everywhere())
    monkeypatch.setattr("coder.serving.server.Server.run", lambda _, __, listening: listening())
    result = team.run("serve", "--round", "pilot", "--host", "0.0.0.0")
    assert "TLS" in result.err
    assert json.loads(result.out)["links"]["ana"].startswith(
        f"http://{socket.gethostname()}".lower()
    )


def test_revoking_where_the_links_are_not_kept_does_not_claim_to_have(team, monkeypatch):
    with team.open("lead") as study:
        links = Links(study, "pilot")
    links.serve_at("http://127.0.0.1:8765")
    secret = links.secret_of("ben")
    monkeypatch.setenv("CODER_SETTINGS", "another user's")
    assert "Nothing was revoked" in team.refuses("serve", "--round", "pilot", "--revoke", "ben")
    assert links.holder_of(secret) == "ben"


def test_every_secret_is_compared_in_constant_time(team, monkeypatch):
    with team.open("lead") as study:
        links = Links(study, "pilot")
    compared = []
    monkeypatch.setattr("hmac.compare_digest", lambda secret, _: compared.append(secret.decode()))
    assert links.holder_of(links.secret_of("ana")) is None
    assert compared == [links.secret_of("ana"), links.secret_of("ben")]


def test_without_the_extra_it_says_how_to_install_it(team, monkeypatch):
    monkeypatch.setattr("coder.cli.serve.find_spec", lambda _: None)
    assert "pip install '.[serve]'" in team.refuses("serve", "--round", "pilot")


def test_what_cannot_be_served_is_refused_with_the_cause(team):
    serve = ("serve", "--round")
    assert "no round" in team.refuses(*serve, "other")
    assert "has no coders" in team.refuses(*serve, "main")
    assert "Did you mean ben" in team.refuses(*serve, "pilot", "--revoke", "benn")
    assert "--url takes" in team.refuses(*serve, "pilot", "--url", "lab.example")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in team.refuses(*serve, "pilot", "--port", taken.getsockname()[1])
    team("--as", "lead", "round", "handout", "pilot", "ben", "-o", "handout")
    assert "handout" in team.at("handout").refuses(*serve, "pilot")
    team("--as", "lead", "round", "close", "pilot", "--yes")
    assert "is closed" in team.refuses(*serve, "pilot")


@pytest.mark.slow
async def test_ten_coders_at_once_lose_nothing(coder, session):
    names = [f"coder {n}" for n in range(10)]
    start_round(coder, names, 6)

    async def code(name, link):
        window = await Window.open(session, link, WELCOME)
        await window.press(ESCAPE + "1j4j3\r" * 3 + f"MBy {name}", f"By {name}")
        await window.socket.close()
        window = await Window.open(session, link, f"By {name}")
        await window.press(ESCAPE + "1j4j3\r" * 3, "finished every document")

    with serving(coder.folder) as served:
        await asyncio.gather(*(code(*named) for named in served.links.items()))
        assert "Traceback" not in served.stop()
    quotes = {"mentorship": "begins.", "autonomous": "middle.", "receives help": "ends."}
    coder("--as", "lead", "export", "codings", "-o", "all.jsonl")
    stored = [json.loads(line) for line in Path("all.jsonl").read_text().splitlines()]
    assert sorted(
        (row["coder"], row["document"], row["code"], row["quote"].split()[-1]) for row in stored
    ) == sorted(
        (name, f"tale-{n}", *tag) for name in names for n in range(6) for tag in quotes.items()
    )
    assert rows(coder, "SELECT count(*) FROM reading WHERE finished") == [(60,)]
    assert sorted(rows(coder, "SELECT text FROM memo")) == [(f"By {name}",) for name in names]
