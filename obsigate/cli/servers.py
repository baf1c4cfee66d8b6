"""Serving other programs."""

import json
import signal
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import click

from obsigate.base.errors import Problem
from obsigate.cli.console import Console, HelpSection

commands = HelpSection("Connect other programs")
SKILL = Path(__file__).parents[1] / "server" / "skills" / "obsigate"
CLIENT_FILES = {
    "claude-desktop": "claude_desktop_config.json",
    "claude-code": ".mcp.json",
    "cursor": "~/.cursor/mcp.json",
    "gemini": "~/.gemini/settings.json",
    "vscode": ".vscode/mcp.json",
    "codex": "~/.codex/config.toml",
}


@commands.command()
@click.option("--host", help="The address to listen on, instead of api.host.")
@click.option("--port", type=click.IntRange(0, 65535), help="Instead of api.port. 0 takes a free one.")
@click.option("--show-token", is_flag=True, help="Print the token, and exit.")
@click.option("--new-token", is_flag=True, help="Replace the token, and exit.")
def serve(console: Console, host: str | None, port: int | None, show_token: bool, new_token: bool) -> None:
    """Answer the HTTP API until stopped."""
    from obsigate.engine.process import logging_to
    from obsigate.server.serving import current_token, renew_token, serving

    setup = console.setup
    if show_token or new_token:
        secret = renew_token(setup.state) if new_token else current_token(setup.state)
        return console.show({"token": secret}, secret)
    api, stop = setup.settings.api, threading.Event()
    api = api.model_copy(update={"host": host or api.host, "port": api.port if port is None else port})
    with serving(console.options, setup, api) as url, logging_to(setup.state):
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        console.show({"url": url}, console.t("api.serving", url=url))
        print(end="", flush=True)
        while not stop.wait(1):  # An endless wait would not hear Ctrl+C on Windows.
            pass
    return None


@commands.command()
def mcp(console: Console) -> None:
    """Answer a chat assistant over standard input and output. It can read, and make cards."""
    setup = console.setup
    if not find_spec("mcp"):
        raise Problem("commands.missing_extra", extra="mcp")
    from obsigate.server.mcp import serve

    serve(console.options, setup)


@commands.command("mcp-config")
@click.argument("client", type=click.Choice(tuple(CLIENT_FILES)), default="claude-desktop")
def mcp_config(console: Console, client: str) -> None:
    """Print what to add to a chat assistant's settings, and where its skill is."""
    server = {"command": sys.executable, "args": ["-P", "-m", "obsigate", "mcp", *console.setup.arguments()]}
    if client == "codex":  # JSON's strings and lists are TOML's too.
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items())
        text = "\n".join(["[mcp_servers.obsigate]", *lines])
    elif client == "vscode":
        text = json.dumps({"servers": {"obsigate": {"type": "stdio", **server}}}, indent=2)
    else:
        text = json.dumps({"mcpServers": {"obsigate": server}}, indent=2)
    places = {"file": CLIENT_FILES[client], "skill": str(SKILL)}
    console.show({"client": client, "text": text, **places}, text)
    print(console.t("assistant.configuration", **places), file=sys.stderr)
