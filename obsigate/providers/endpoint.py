"""Calls to an OpenAI-compatible server: the client, its failures, and what each call used."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, NonNegativeFloat, ValidationError

from obsigate.base.errors import Problem
from obsigate.base.settings import Endpoint
from obsigate.language.masking import MARK, mask

if TYPE_CHECKING:
    from openai import OpenAI

# Tokens by modality (`input`, `cached_input`, `audio_input`, `output`), and `seconds` of audio.
Usage = dict[str, float]


@dataclass(frozen=True)
class Exchange:
    """A call that was answered, usable or not. Its usage is empty if the server reported none."""

    model: str
    sent: str
    received: str
    usage: Usage


# An exchange is reported before its answer is checked, as a useless answer is billed all the same.
Report = Callable[[Exchange], None]


class Temporary(Problem):
    """A failure that may pass by itself, and that cost nothing as far as we know."""


@contextmanager
def connect(settings: Endpoint) -> Iterator["OpenAI"]:
    key = _key(settings)
    import httpx2
    import openai

    server = settings.host
    try:
        # The client's own retries would send again what a slow server is already billing.
        with openai.OpenAI(
            base_url=settings.base_url, api_key=key, timeout=settings.timeout_seconds, max_retries=0
        ) as client:
            if not settings.is_openai:  # The client takes these from the environment.
                client.organization = client.project = None
            yield client
    except (openai.APITimeoutError, httpx2.TimeoutException) as error:
        if isinstance(error.__cause__, httpx2.ConnectTimeout):  # nothing was sent
            raise Temporary("model.unreachable", host=server) from error
        raise Problem("model.timeout", host=server, seconds=f"{settings.timeout_seconds:g}") from error
    except (openai.APIConnectionError, httpx2.TransportError, httpx2.InvalidURL) as error:
        raise Temporary("model.unreachable", host=server) from error
    except openai.APIStatusError as error:
        raise _refusal(error.status_code, error.body, settings) from error


class ResponseBody(BaseModel):
    """What any answer may hold. The openai package takes answers on trust, so we check them."""

    usage: object = None
    error: object = None

    @classmethod
    def read(cls, body: str, settings: Endpoint) -> Self:
        """An empty answer if it is malformed. OpenRouter passes on a provider's failure with HTTP 200."""
        with suppress(ValidationError):
            if error := ResponseBody.model_validate_json(body).error:
                code = error.get("code") if isinstance(error, dict) else None
                raise _refusal(code if isinstance(code, int) else 200, error, settings)
            return cls.model_validate_json(body)
        return cls()


def _key(settings: Endpoint) -> str:
    variable = settings.key_variable
    if variable is None:
        return "no-key"  # the client insists on one
    key = os.environ.get(variable, "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        raise Temporary("model.missing_key", variable=variable)
    return key


def _refusal(status: int, error: object, settings: Endpoint) -> Problem:
    server = settings.host
    if status in (401, 403):
        return Temporary("model.unauthorized", host=server)
    if status == 413:
        return Temporary("model.too_large", host=server)
    if status == 429:
        return Temporary("model.rate_limited", host=server)
    if status >= 500:
        return Temporary("model.server_error", host=server, status=status)
    said = error.get("message", error) if isinstance(error, dict) else error
    detail = " ".join(mask(str(said or "").replace(_key(settings), MARK)).split())[:200]
    return Temporary("model.refused", host=server, status=status, detail=detail)


class _Details(BaseModel):
    audio_tokens: NonNegativeFloat | None = None
    cached_tokens: NonNegativeFloat | None = None


class _Usage(BaseModel):
    """Chat completions and transcriptions name the same things differently."""

    prompt_tokens: NonNegativeFloat | None = None
    completion_tokens: NonNegativeFloat | None = None
    prompt_tokens_details: _Details | None = None
    input_tokens: NonNegativeFloat | None = None
    output_tokens: NonNegativeFloat | None = None
    input_token_details: _Details | None = None
    total_tokens: NonNegativeFloat | None = None
    seconds: NonNegativeFloat | None = None


def read_usage(reported: object) -> Usage:
    try:
        usage = _Usage.model_validate(reported)
    except ValidationError:
        return {}
    details = usage.prompt_tokens_details or usage.input_token_details or _Details()
    audio, cached = details.audio_tokens or 0, details.cached_tokens or 0
    sent = usage.prompt_tokens or usage.input_tokens or 0
    rest = (usage.total_tokens or 0) - sent if sent else 0  # Gemini counts its thinking in the total alone.
    amounts = {
        "input": sent - audio - cached,
        "cached_input": cached,
        "audio_input": audio,
        "output": max(usage.completion_tokens or usage.output_tokens or 0, rest),
        "seconds": usage.seconds or 0,
    }
    return {modality: amount for modality, amount in amounts.items() if 0 < amount < float("inf")}
