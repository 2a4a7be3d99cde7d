"""What a page tells its reader to do in the app, where its later commands depend on that."""

from tests.docs import audits

STORIES = 12


async def _look_around(app):
    await app.press("?")
    await app.press("escape")


async def _follow_the_tutorial(app):
    view = app.app.view
    if view.is_blind:
        assert len(view.queue) == STORIES
        tagged = {"ana": 6, "ben": 5}[view.coder.name]
        # Each reads in her own order, so they agree on some stories and not on others.
        await app.press("1 j k enter " * tagged + "enter " * (STORIES - tagged))
    elif view.study.rounds.find("first"):
        await app.press("f4")
        await app.press("enter")
        await app.press("1")
        assert app.sql("SELECT count(*) FROM ruling") == [(1,)]


AT_THE_APP = {
    "assistance.md": audits.code_the_round,
    "audits.md": audits.rate_answers,
    "tutorial.md": _follow_the_tutorial,
}


def user_of(page_name):
    return AT_THE_APP.get(page_name, _look_around)
