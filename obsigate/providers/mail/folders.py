"""Knowing a mail folder by its name, where nothing else says what it is for."""

from obsigate.language.text import fold

SENT = {"sent", "sent items", "sent mail", "sent messages", "envoyes", "elements envoyes", "messages envoyes"}
DRAFTS = {"drafts", "draft", "brouillons"}
DISCARDED = {
    *("trash", "bin", "deleted", "deleted items", "deleted messages", "corbeille", "elements supprimes"),
    *("junk", "junk email", "spam", "indesirables", "courrier indesirable", "pourriel"),
}


def short_name(folder: str) -> str:
    """`INBOX.Envoyés` and `[Gmail]/Envoyés` give `envoyes`."""
    return fold(folder).removesuffix(".mbox").replace("/", ".").rpartition(".")[2]
