"""Meetings, from the prep note to the minutes and their actions."""
