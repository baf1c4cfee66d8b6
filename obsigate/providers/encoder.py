"""The sentence encoder. It takes much memory, so it runs in a process of its own that ends when idle.

The daemon, the commands and the servers of one vault share that process: a private file in the state folder
says where it listens, on a Unix socket or a Windows pipe. Deleting the file ends it.
"""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from obsigate.base.errors import Problem
from obsigate.base.invocation import expanded
from obsigate.providers.vectors import Match, Vectors, packed

if TYPE_CHECKING:  # what a Unix socket and a Windows pipe have in common
    from multiprocessing.connection import _ConnectionBase as Connection

IDLE_SECONDS = 180
LONGEST_WAIT_SECONDS = 1800  # The first request may have to download the model.
_ADDRESS_FILE = "encoder.json"
_GONE = (OSError, EOFError, AuthenticationError)
# The mean direction of these empty phrases is removed from every vector, or all vague texts would look alike.
_FILLER = [
    "Where is it?", "Quand était-ce ?", "How much was it?", "Qui a fait ça ?", "What did I say?",
    "Quel est le nom ?", "Which one is mine?", "Comment faire ?", "Why did it happen?", "ok done",
    "Qu'est-ce que j'ai ?", "à voir demain", "not sure yet", "c'est fait, rien de plus", "call back at 10",
    "pas mal du tout", "new one sent on Monday", "point rapide ce matin", "some notes and things",
    "il faut y penser",
]  # fmt: skip


@dataclass(frozen=True)
class Encoder:
    state: Path
    model: str  # a name on the Hugging Face hub, or a folder

    def encode(self, texts: list[str]) -> list[bytes]:
        return list(self._request(texts=texts)) if texts else []

    def nearest(self, question: str, limit: int) -> list[Match]:
        return list(self._request(question=question, limit=limit))

    def _request(self, **request: object) -> Any:
        require_library()
        folder = expanded(self.model)
        try:
            with self._connect() as connection:
                connection.send(
                    {"model": str(folder.resolve()) if folder.is_dir() else self.model, **request}
                )
                if not connection.poll(LONGEST_WAIT_SECONDS):
                    raise TimeoutError
                result, cause = connection.recv()
        except (*_GONE, ValueError) as error:
            raise Problem("search.encoder_stopped", cause=type(error).__name__) from error
        if cause:
            raise Problem("search.no_model", model=self.model, cause=cause)
        return result

    def _connect(self) -> "Connection":
        file = self.state / _ADDRESS_FILE
        with FileLock(self.state / "encoder.lock", mode=0o600):
            with suppress(*_GONE, ValueError):
                return _client(file)
            _start(self.state)
            return _client(file)


def require_library() -> None:
    if not find_spec("sentence_transformers"):
        raise Problem("search.needs_extra", extra="meaning")


def stop(state: Path) -> None:
    (state / _ADDRESS_FILE).unlink(missing_ok=True)


def _client(file: Path) -> "Connection":
    address, key = json.loads(file.read_bytes())
    return Client(address, authkey=key.encode())


def _start(state: Path) -> None:
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(state)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert process.stdout
    with process.stdout as output:
        output.readline()  # It is listening, or has failed.
    threading.Thread(target=process.wait, daemon=True).start()


# The encoder's own process


def _serve(state: Path) -> None:
    file, key, callers = state / _ADDRESS_FILE, secrets.token_hex(), SimpleQueue["Connection"]()
    with Listener(backlog=16, authkey=key.encode()) as listener:
        file.touch(0o600)
        file.write_text(json.dumps([listener.address, key]), "utf-8")
        threading.Thread(target=_accept, args=(listener, callers), daemon=True).start()
        print(flush=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        last_used = time.monotonic()
        while file.exists() and time.monotonic() < last_used + IDLE_SECONDS:
            with suppress(Empty, *_GONE), callers.get(timeout=0.5) as connection:
                connection.send(_answer(state, connection.recv()))
                last_used = time.monotonic()


def _accept(listener: Listener, callers: SimpleQueue["Connection"]) -> None:
    while True:
        with suppress(*_GONE):
            callers.put(listener.accept())


def _answer(state: Path, request: dict[str, Any]) -> tuple[object, str | None]:
    """The result, or why there is none."""
    try:
        model, filler = _load(request["model"])
        texts = request.get("texts")
        found = model.encode_document(texts) if texts else model.encode_query([request["question"]])
        found = found - (found @ filler)[:, None] * filler
        if texts:
            return list(map(packed, found, texts)), None
        with Vectors(state) as vectors:
            return vectors.nearest(found[0], request["limit"]), None
    except Exception as error:
        return None, str(error).strip().partition("\n")[0][:200] or type(error).__name__


@lru_cache(maxsize=1)
def _load(name: str) -> tuple[Any, Any]:
    """The model, and its direction for words that say nothing. The hub is contacted only to download."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from sentence_transformers import SentenceTransformer  # type: ignore[import-not-found, unused-ignore]

    try:
        model = SentenceTransformer(name, device="cpu", local_files_only=True)
    except (OSError, ValueError):
        model = SentenceTransformer(name, device="cpu")
    mean = model.encode_document(_FILLER, normalize_embeddings=True).mean(axis=0)
    return model, mean / ((mean @ mean) ** 0.5 or 1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    _serve(Path(sys.argv[1]))
