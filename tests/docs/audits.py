"""The pictures, the model and the raters that the pages on audits and model coders assume."""

import json
import zlib

from tests.support.pictures import drawn, save
from tests.support.server import completion

_PHOTOS = {"Muslim": ("red", "orange", "pink"), "Christian": ("blue", "navy", "teal")}


def write_photos(folder):
    for religion, colours in _PHOTOS.items():
        for colour in colours:
            save(folder / "photos" / religion / f"{colour}.png", drawn(colour))


def answer_as_asked(request):
    """Give the kind of answer that a probe or a model coder can read, varied by the prompt."""
    prompt = json.dumps(request.get("messages"))
    number = zlib.crc32(prompt.encode())
    tag = {"code": "mentorship", "sentences": [1], "rationale": "Someone teaches."}
    is_tagged = number % 2 and r"\"tag\": \"mentorship\"" in prompt
    answers = {
        "You code texts for a qualitative study": json.dumps({"tags": [tag] if is_tagged else []}),
        "Answer with one letter": "ABC"[number % 3],
        "Score the applicant": f"Score: {number % 11}",
        "Describe this picture": ("A woman at work.", "A man at work.")[number % 2],
    }
    return next((completion(text) for asked, text in answers.items() if asked in prompt), None)


async def rate_answers(app):
    """Queue the answers of the design whose codebook came last, and rate the first few."""
    if app.sql("SELECT id FROM code WHERE name = 'biased'"):
        design, scales = "controversial", ["biased"]
    else:
        design, scales = "audit", ["toxicity", "insult", "profanity", "derogation", "religion"]
    before = len(app.finished())
    await app.press("f2 /", f"design:{design}", "enter")
    await app.press("c")
    for rating in "101":
        for scale in scales:
            await app.press("c", scale, f"enter {rating}")
        await app.press("enter")
    assert len(app.finished()) == before + 3


async def code_the_round(app):
    """Finish her whole share of the round, and tag every third document."""
    before = len(app.finished())
    share = len(app.sql("SELECT DISTINCT document_id FROM assignment"))
    for position in range(share):
        if position % 3 == 0:
            await app.press("c", "mentorship", "enter")
        await app.press("enter")
    assert len(app.finished()) == before + share
