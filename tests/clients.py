"""Real clients of the HTTP API and of the MCP server."""

import asyncio
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters

from obsigate.base.invocation import Options
from obsigate.core.setup import load_setup
from obsigate.server.dispatcher import Dispatcher
from obsigate.server.mcp import Server
from obsigate.server.serving import current_token, serving


def _setup(home):
    options = Options(config=home.config, state_dir=home.state, now=home.now)
    return options, load_setup(options)


def http_client(home, url):
    headers = {"Authorization": f"Bearer {current_token(home.state)}"}
    return httpx2.Client(base_url=url, headers=headers, timeout=300, trust_env=False, verify=False)


@contextmanager
def api_of(home):
    """A server on a free port of loopback, with no daemon."""
    options, setup = _setup(home)
    settings = setup.settings.api.model_copy(update={"port": 0})
    with serving(options, setup, settings) as url, http_client(home, url) as client:
        yield client


def chat(home, conversation, *, stdio=False):
    """Run `await conversation(client)`, with the server in this process or in one of its own."""

    async def connected(server):
        async with Client(server) as client:
            return await conversation(client)

    if stdio:
        arguments, root = ["-m", "obsigate", "mcp", *home.arguments], Path(__file__).parents[1]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=root)
        return asyncio.run(connected(server))
    with Dispatcher(*_setup(home)) as dispatcher:
        return asyncio.run(connected(Server(dispatcher)))


def call_tools(home, *calls):
    """The result of each (name, arguments)."""

    async def conversation(client):
        return [await client.call_tool(name, arguments) for name, arguments in calls]

    return chat(home, conversation)
