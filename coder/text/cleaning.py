"""The one change that a text undergoes on its way into a study."""

import re

_NEWLINE = re.compile(r"\r\n?")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """The text with plain newlines, and with U+FFFD for what a database would reject."""
    return _UNSTORABLE.sub("\ufffd", _NEWLINE.sub("\n", text))
