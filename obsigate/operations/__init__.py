"""What the command line, the HTTP API and the MCP server can do. Each operation takes an Engine and returns
plain dataclasses, whose fields are the keys of the JSON."""
