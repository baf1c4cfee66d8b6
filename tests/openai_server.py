"""A scripted OpenAI-compatible server on loopback.

with OpenAIServer() as server:
    server.script(failure(429), completion({"promises": []}))
    ...  # settings: {"base_url": server.url, "model": "test"}
    assert "Marie" in server.requests[0].text
"""

import email.policy
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    content_type: str = "application/json"
    hangs: bool = False


def completion(content, usage=USAGE, finish_reason="stop"):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    return Reply(
        {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": usage}
    )


def streamed(*pieces, usage=USAGE, finish_reason="stop"):
    chunks = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in pieces]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]})
    chunks.append({"choices": [], "usage": usage})
    events = [*map(json.dumps, chunks), "[DONE]"]
    return Reply("".join(f"data: {event}\n\n" for event in events), content_type="text/event-stream")


def transcript(text, usage=None):
    return Reply({"text": text, "usage": usage})


def failure(status, message="No."):
    return Reply({"error": {"message": message, "type": "invalid_request_error"}}, status)


@dataclass
class Request:
    path: str
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.json["messages"])

    @property
    def form(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        message = email.message_from_bytes(head + self.body, policy=email.policy.HTTP)
        return {part.get_param("name", header="Content-Disposition"): part for part in message.iter_parts()}

    @property
    def audio(self):
        return self.form["file"].get_payload(decode=True)


class OpenAIServer(ThreadingHTTPServer):
    """Gives its replies in order, then repeats the last. A reply may be a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.replies = [failure(500)]
        self.released = threading.Event()

    def script(self, *replies):
        self.replies = list(replies)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = Request(
            self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        )
        self.server.requests.append(request)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        if reply.hangs:
            self.server.released.wait()
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
