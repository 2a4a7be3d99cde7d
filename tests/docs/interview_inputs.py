"""The captions that the page on interviews imports beside its typed transcript."""

CAPTIONS = """WEBVTT

00:00:01.000 --> 00:00:03.000
<v Interviewer>And who taught you?</v>

00:00:03.500 --> 00:00:06.000
<v Participant>I taught myself.</v>
"""


def provide(folder):
    (folder / "second.vtt").write_text(CAPTIONS, "utf-8")
