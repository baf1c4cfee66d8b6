"""Reading mail and saving drafts. Nothing here can send a message."""
