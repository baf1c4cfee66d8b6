"""ObsiGate keeps track of the people, promises and meetings of an Obsidian vault.

Its interfaces are the pages, the command line, HTTP and MCP. Every module here is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
