"""Running a design's missing trials, and storing each reply as it arrives."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from coder.display import count
from coder.errors import CoderError
from coder.generation.design import Design, Trial, digest
from coder.llm import CallFailed, Model, Reply, Request
from coder.study import Study
from coder.study.documents import Text
from coder.study.erasing import BLOCK
from coder.study.history import now
from coder.text.cleaning import clean

_FAILURES_IN_A_ROW = 10


@dataclass
class Conversation:
    """One trial with one model, and the replies that it has so far."""

    design: Design
    trial: Trial
    model: str
    replies: list[str] = field(default_factory=list)

    @property
    def missing(self) -> int:
        return len(self.trial.prompts) - len(self.replies)

    def next_request(self) -> Request:
        messages = []
        for prompt, reply in zip(self.trial.prompts, [*self.replies, None], strict=False):
            messages.append({"role": "user", "content": prompt})
            if reply is not None:
                messages.append({"role": "assistant", "content": reply})
        sampling = self.design.sampling.model_dump(exclude_none=True)
        return {"model": self.model, "messages": messages, "seed": self.trial.seed, **sampling}


def _resume(study: Study, design: Design, model: str, repeats: int | None) -> list[Conversation]:
    """Each of the design's trials, taken as far as the study has it."""
    stored = study.replies.made_by(design.name, model)
    conversations = [Conversation(design, trial, model) for trial in design.trials(repeats)]
    for each in conversations:
        while each.missing and (found := stored.get((each.trial.key, len(each.replies) + 1))):
            request, text = found
            if request != each.next_request() and BLOCK not in str(request):  # Unless redacted.
                raise CoderError(
                    f"The design {design.name} has changed since {model} answered it.\n"
                    "Give it a new `name`, so that the two versions can be told apart."
                )
            each.replies.append(text)
    return conversations


@dataclass
class Run:
    """The work of one `generate`, and how far it has come."""

    study: Study
    design: Design
    conversations: Sequence[Conversation]
    statuses: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    _failing: int = 0

    @classmethod
    def plan(cls, study: Study, design: Design, models: Sequence[str], repeats: int | None) -> Self:
        study.rounds.refuse_in_handout("Generating")
        study.rounds.refuse_if_blind("Generating")
        resumed = (_resume(study, design, model, repeats) for model in dict.fromkeys(models))
        return cls(study, design, list(chain.from_iterable(resumed)))

    @property
    def missing(self) -> int:
        return sum(conversation.missing for conversation in self.conversations)

    def prompts(self) -> list[str]:
        return sorted({" → ".join(each.trial.prompts) for each in self.conversations})

    async def complete(
        self, models: Sequence[Model], concurrency: int, on_reply: Callable[[Text], None]
    ) -> None:
        try:
            for model in models:
                queue = (each for each in self.conversations if each.model == model.name)
                async with asyncio.TaskGroup() as workers:
                    for _ in range(concurrency):
                        workers.create_task(self._work(model, queue, on_reply))
                await model.close()
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        finally:
            for model in models:
                await model.close()
            if self.statuses:
                made = count(self.statuses.total(), "reply", "replies")
                self.study.history.summarise(f"generate {made} to {self.design.name}")

    def summary(self) -> str:
        odd = [f"{n} {s.replace('_', ' ')}" for s, n in self.statuses.items() if s != "complete"]
        made = count(self.statuses.total(), "new reply", "new replies")
        rest = f" {self.missing:,} to go: run it again to do only those." if self.missing else ""
        return f"Stored {made}" + (f" ({', '.join(odd)})." if odd else ".") + rest

    def warnings(self) -> list[str]:
        seen = Counter(
            (each.model, *each.trial.prompts, *each.replies)
            for each in self.conversations
            if not each.missing
        )
        if repeated := sum(n for n in seen.values() if n > 1):
            return [
                f"Warning: {repeated:,} repeats have identical replies, so they are not "
                "independent. Check that the model samples, at a temperature above 0."
            ]
        return []

    async def _work(
        self, model: Model, queue: Iterator[Conversation], on_reply: Callable[[Text], None]
    ) -> None:
        for conversation in queue:
            try:
                while conversation.missing:
                    request = conversation.next_request()
                    on_reply(self._store(conversation, request, await model.complete(request)))
                    self._failing = 0
            except CallFailed as failure:
                self.failures.append(str(failure))
                self._failing += 1
                if self._failing >= _FAILURES_IN_A_ROW:
                    raise

    def _store(self, conversation: Conversation, request: Request, reply: Reply) -> Text:
        design, trial, model = conversation.design, conversation.trial, conversation.model
        turn = len(conversation.replies) + 1
        source = {"design": design.name, "model": model, "trial": trial.key, "turn": turn}
        variables = {"model": model, "turn": str(turn), "reply_status": reply.status}
        with self.study.db.transaction(write=True):
            if self.study.replies.has(design.name, model, trial.key, turn):
                raise CoderError(f"Another run of {design.name} is going. Let that one finish.")
            # The name gives nothing of the condition away, and is only as long as it must be.
            names = (f"{design.kind}-{digest(source)[:length]}" for length in range(6, 17))
            name = next(name for name in names if not self.study.documents.named(name))
            text = Text(name, reply.text, design.kind, trial.variables | variables)
            self.study.documents.add([text])
            exchange = {"at": now(), "request": request, "response": reply.raw}
            self.study.replies.add(name, source | exchange)
        conversation.replies.append(clean(reply.text))
        self.statuses[reply.status] += 1
        return text
