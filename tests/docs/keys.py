"""What a page tells its reader to do in the app, where its later commands depend on that."""


async def _look_around(app):
    await app.press("?")
    await app.press("escape")


AT_THE_APP = {}


def user_of(page_name):
    return AT_THE_APP.get(page_name, _look_around)
