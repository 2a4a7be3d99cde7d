"""What the manual's reader has of her own: files that a page doesn't show, and a model."""

from tests.docs import audits, interview_inputs
from tests.support.server import usual_answer

PROVIDERS = [
    # Each is given the study's folder, and writes some pages' files there.
    audits.write_photos,
    interview_inputs.provide,
]

ANSWERERS = [
    # Each is given a request to the endpoint, and returns the answer or None.
    audits.answer_as_asked,
]


def provide(folder):
    for write_files in PROVIDERS:
        write_files(folder)


def answer(request):
    answers = (answerer(request) for answerer in ANSWERERS)
    return next(filter(None, answers), None) or usual_answer(request)
