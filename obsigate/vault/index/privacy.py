"""What is kept out of the index: contact details, known by their shape or by the name of their property."""

import re
from functools import lru_cache
from typing import Any

from obsigate.language.masking import MARK
from obsigate.language.masking import mask_by_shape as mask  # The index depends on the notes alone.
from obsigate.language.text import words

_CONTACT_WORD = re.compile(
    r"(?:e?mail|courriel|(?:tele|cell)?phone|tel|mobile|portable|cell|gsm|fax|whatsapp"
    r"|address?e?|adress?e?|adr|domicile|anschrift|direccion|indirizzo|rue|street"
    r"|postcode|zipcode|geo|impp|(?:icloud)?vcard)s?\d*"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_INLINE_FIELD = re.compile(r"(?<![^\n\[(])([^\[\]():\n]{1,60}+)::((?:[^\n\[\]]++|\[\[[^\[\]\n]*+\]\])*)")
_ANSWERS = ("yes", "no", "oui", "non", "true", "false")


@lru_cache(maxsize=4096)  # Asked of each property of each note in the first pass.
def is_contact_key(key: str) -> bool:
    return any(map(_CONTACT_WORD.fullmatch, words(f"{key} {_CAMEL_HUMP.sub(' ', key)}")))


def private_text(text: str) -> str:
    return mask(_INLINE_FIELD.sub(_private_field, text) if "::" in text else text)


def private_value(value: Any, *, keep_keys: bool = False) -> Any:
    """Properties without their contact details, at any depth."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [private_value(item, keep_keys=keep_keys) for item in value]
    if isinstance(value, dict):
        kept = {}
        for key, item in value.items():
            if not _is_contact(key, item):
                kept[mask(key)] = private_value(item, keep_keys=keep_keys)
            elif keep_keys or key == "iCloudVCard":  # That key shows which plugin wrote the note.
                kept[mask(key)] = item and MARK
        return kept
    return value if value is None or mask(str(value)) == str(value) else MARK


def _is_contact(key: str, value: Any) -> bool:
    # `no_phone: true` is a habit.
    return is_contact_key(key) and not (
        isinstance(value, bool | str) and str(value).strip().lower() in _ANSWERS
    )


def _private_field(field: re.Match[str]) -> str:
    return f"{field[1]}:: {MARK}" if _is_contact(field[1], field[2]) else field[0]
