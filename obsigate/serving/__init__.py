"""Handing answers to another program: queued for one thread, masked, and in pages."""
