"""The actions, decisions and summary of a meeting, found offline in French and English."""
