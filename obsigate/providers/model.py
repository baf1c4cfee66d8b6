"""Chat completions. Whatever is sent is masked here, so that no caller can forget."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from obsigate.base.errors import Problem
from obsigate.base.settings import Llm
from obsigate.language.masking import mask
from obsigate.providers.endpoint import Exchange, Report, ResponseBody, connect, read_usage

Schema = TypeVar("Schema", bound=BaseModel)

_OPENING = re.compile(r"\{|^\[", re.MULTILINE)
_MOST_OPENINGS = 20


class _Chunk(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Chunk] | None = None
    reasoning_content: str | None = None

    @property
    def text(self) -> str:
        """Mistral's reasoning models answer with a list of chunks, their thoughts among them."""
        if isinstance(self.content, list):
            return "".join(chunk.text for chunk in self.content if chunk.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    delta: _Message = _Message()
    finish_reason: str | None = None


class _Completion(ResponseBody):
    """A completion or a streamed chunk."""

    choices: list[_Choice] | None = None

    @property
    def choice(self) -> _Choice:
        return self.choices[0] if self.choices else _Choice()


def structured(settings: Llm, instructions: str, text: str, schema: type[Schema], report: Report) -> Schema:
    # Some servers ignore `response_format` without a word, so the schema is in the prompt too.
    shape = json.dumps(schema.model_json_schema(), separators=(",", ":"))
    instructions, text = f"{mask(instructions)}\nAnswer with JSON of this schema only: {shape}", mask(text)
    with connect(settings) as client:
        parse = client.chat.completions.with_raw_response.parse
        body = _ask(parse, settings, instructions, text, response_format=schema, temperature=0).text
    completion = _Completion.read(body, settings)
    message = completion.choice.message
    content = message.text.strip() or message.reasoning_content  # where LM Studio may put the answer
    usage = read_usage(completion.usage)
    report(Exchange(settings.model, f"{instructions}\n\n{text}", content or body, usage))
    if completion.choice.finish_reason in ("length", "content_filter"):
        raise Problem("model.cut_short", host=settings.host)
    for value in _json_in(content or ""):
        with suppress(ValidationError):
            return schema.model_validate(value)
    raise Problem("model.malformed", host=settings.host)


def stream(settings: Llm, instructions: str, text: str, report: Report) -> Iterator[str]:
    """The pieces of a free answer as they come. They are the model's words: check and mask before showing."""
    import openai

    instructions, text = mask(instructions), mask(text)
    pieces: list[str] = []
    usage, ending = None, None
    with connect(settings) as client:
        create = client.chat.completions.create
        options = {"include_usage": True}
        chunks = _ask(create, settings, instructions, text, stream=True, stream_options=options)
        try:
            for chunk in chunks:
                completion = _Completion.model_validate(chunk, from_attributes=True)
                usage = chunk.usage.to_dict(warnings=False) if chunk.usage else usage
                ending = completion.choice.finish_reason or ending
                if piece := completion.choice.delta.text:
                    pieces.append(piece)
                    yield piece
        except (openai.APIConnectionError, openai.APIStatusError):
            raise
        except (ValueError, AttributeError, openai.APIError) as error:
            raise Problem("model.malformed", host=settings.host) from error
        finally:
            report(Exchange(settings.model, f"{instructions}\n\n{text}", "".join(pieces), read_usage(usage)))
    if not pieces:
        raise Problem("model.malformed", host=settings.host)
    if ending in (None, "length"):
        raise Problem("model.cut_short", host=settings.host)


class _Echo(BaseModel):
    words: list[str]


def try_model(settings: Llm) -> None:
    """One small structured call, with nothing of the vault in it."""
    structured(settings, "List the words of the text.", "red green", _Echo, lambda exchange: None)


# The options that a server may refuse, and the words by which its refusal names each.
_OPTIONAL = {
    "response_format": ("response_format", "json_schema", "structured output"),
    "temperature": ("temperature",),
    "stream_options": ("stream_options",),
}


def _ask(send: Callable[..., Any], settings: Llm, instructions: str, text: str, **options: object) -> Any:
    """Ask again without any option that the server refuses by name. A refusal costs nothing."""
    import openai

    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    while True:
        try:
            return send(model=settings.model, messages=messages, **options)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            said = str(error.body).lower()
            refused = [name for name in options if any(sign in said for sign in _OPTIONAL.get(name, ()))]
            if not refused:
                raise
            del options[refused[0]]


def _json_in(content: str) -> Iterator[object]:
    """Where the schema is not enforced, a model may think aloud first, or wrap its JSON in prose."""
    answer, end = content.rpartition("</think>")[2].strip(), 0
    for opening in islice(_OPENING.finditer(answer), _MOST_OPENINGS):
        with suppress(ValueError, RecursionError):
            if opening.start() >= end:
                value, end = json.JSONDecoder().raw_decode(answer, opening.start())
                yield value
