"""Obsidian's formats, and the one function that changes a vault file."""
