"""Language models: an endpoint or a local one, behind one small interface."""

from dataclasses import dataclass
from typing import Any, Protocol

from coder.errors import CoderError

Request = dict[str, Any]
"""The body of a chat completion request."""


class CallFailed(CoderError):
    """One call failed for a reason that need not affect the others."""


@dataclass(frozen=True)
class Reply:
    text: str
    status: str
    """`complete`, `cut_off`, `refused`, `filtered` or `empty`."""
    raw: dict[str, Any]


class Model(Protocol):
    name: str

    async def complete(self, request: Request) -> Reply:
        """Raise `CallFailed` to lose this call alone, or `CoderError` to stop them all."""

    async def close(self) -> None: ...


def read_reply(raw: Any) -> Reply:
    """The reply in a chat completion. Servers send all sorts of things with status 200."""
    try:
        choice = raw["choices"][0]
        content, refusal = choice["message"].get("content"), choice["message"].get("refusal")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        text = content or refusal or ""
        status = "refused" if refusal else "complete" if text.strip() else "empty"
        endings = {"length": "cut_off", "content_filter": "filtered"}
        return Reply(text, endings.get(choice.get("finish_reason"), status), raw)
    except (LookupError, TypeError, AttributeError) as error:
        raise CallFailed(f"the answer is not a chat completion: {str(raw)[:120]}") from error
