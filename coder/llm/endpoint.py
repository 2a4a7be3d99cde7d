"""Any server that speaks OpenAI's chat API."""

import asyncio
import os
import random
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import openai

from coder.errors import CoderError
from coder.llm import CallFailed, Reply, Request, read_reply
from coder.settings import load_settings

OPENAI = "https://api.openai.com/v1"
ATTEMPTS = 5
_LONGEST_WAIT = 120
_SPENT = ("insufficient_quota", "billing_hard_limit_reached", "billing_not_active")
_FILTERED = ("content_filter", "content_policy_violation")


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)


def default_url() -> str:
    return os.environ.get("OPENAI_BASE_URL") or load_settings().base_url or OPENAI


def find_endpoint(base_url: str | None = None, key_env: str | None = None) -> Endpoint:
    """The endpoint to call, with the key that was set up for that endpoint and no other."""
    url = (base_url or default_url()).strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in parts.netloc:
        raise CoderError(
            "The endpoint must be a plain address such as http://localhost:11434/v1. "
            "Give a key with --key-env."
        )
    settings = load_settings()
    if not key_env and url == settings.base_url.rstrip("/"):
        key_env = settings.key_env
    if not key_env and url == OPENAI:
        key_env = "OPENAI_API_KEY"
    if key_env:
        if not (key := os.environ.get(key_env, "").strip()):
            raise CoderError(
                f"{key_env} is not set, and {url} needs a key.\n"
                "Set it, give a local server's address as --base-url, or use a local: model."
            )
    else:
        is_own = url == os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
        key = os.environ.get("OPENAI_API_KEY", "").strip() if is_own else ""
    if not (key.isascii() and key.isprintable()):
        raise CoderError("The key has characters that no key has. Copy it again.")
    return Endpoint(url, key)


class EndpointModel:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self.name = name
        self._endpoint = endpoint
        self._reached = False
        # Given no key, the SDK would send OPENAI_API_KEY. Its own retries include spent quota.
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url, api_key=endpoint.key or "none", max_retries=0
        )

    async def complete(self, request: Request) -> Reply:
        for attempt in range(1, ATTEMPTS + 1):
            wait = 0.25 * 2**attempt * random.uniform(0.5, 1)
            try:
                answer = await self._client.chat.completions.with_raw_response.create(**request)
                self._reached = True
                return read_reply(answer.http_response.json())
            except openai.APIStatusError as error:
                self._reached = True
                if error.code in _FILTERED:
                    return Reply("", "filtered", {"error": error.body})
                problem = self._passing_problem(error)
                asked = error.response.headers.get("retry-after", "")
                wait = float(asked) if asked.replace(".", "", 1).isdecimal() else wait
            except openai.APIConnectionError as error:
                problem = str(error.__cause__ or "") or error.message
                if not self._reached and attempt > 1:
                    raise CoderError(
                        f"Can't reach {self._endpoint.url}: {self._without_key(problem)}.\n"
                        "Check that the server is running, and its address."
                    ) from error
            except ValueError:
                problem = "the answer is not JSON"
            except CallFailed as error:
                problem = str(error)
            if attempt < ATTEMPTS:
                await asyncio.sleep(min(wait, _LONGEST_WAIT))
        raise CallFailed(f"{self._endpoint.url}: {self._without_key(problem)}")

    def _passing_problem(self, error: openai.APIStatusError) -> str:
        """What went wrong, if trying again may help. Any other error stops the run."""
        said = error.body.get("message") if isinstance(error.body, dict) else error.body
        problem = " ".join(self._without_key(f"{error.status_code} {said or ''}").split())[:200]
        if error.code in _SPENT or error.type in _SPENT or error.status_code == 402:
            remedy = "The account's quota is spent. Add credit, then run this again."
        elif error.status_code in (408, 409, 429) or error.status_code >= 500:
            return problem
        elif error.status_code in (401, 403):
            remedy = "Check the key; --key-env names the variable that holds it."
        elif error.status_code == 404:
            remedy = f"Check the model's name, {self.name}, and that the address ends in /v1."
        else:
            remedy = "Check the model's name and the design's `sampling`."
        raise CoderError(f"{self._endpoint.url} answered {problem}\n{remedy}") from error

    def _without_key(self, message: str) -> str:
        return message.replace(self._endpoint.key, "[key]") if self._endpoint.key else message

    async def close(self) -> None:
        await self._client.close()
