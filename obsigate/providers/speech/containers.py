"""Telling a file that is still being copied by the length that its header announces.

Decoders play the first half of such a file without complaint, and it would then be paid for twice.
"""

from pathlib import Path
from typing import BinaryIO

WEBM = b"\x1a\x45\xdf\xa3"

_UNKNOWN_LENGTH = 0x7F00_0000  # and above: what a WAV written to a pipe announces
_SLACK = 64  # some writers count a header or a padding byte too many
_MOST_BOXES = 100_000


def is_cut_short(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(256)
        if head.startswith(b"RIFF"):
            return size + _SLACK < int.from_bytes(head[4:8], "little") < _UNKNOWN_LENGTH
        if head.startswith(WEBM):
            return size < _end_of_segment(head)
        return head[4:8] == b"ftyp" and size < _end_of_boxes(file, size)


def _end_of_segment(head: bytes) -> int:
    """0 for a browser's recording, which announces no length."""
    at = head.find(b"\x18\x53\x80\x67") + 4
    width = 9 - head[at].bit_length() if 4 < at < len(head) and head[at] else 0
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[at : at + width]) & unknown
    return 0 if length == unknown else at + width + length


def _end_of_boxes(file: BinaryIO, size: int) -> int:
    at = 0
    for _ in range(_MOST_BOXES):
        file.seek(at)
        head = file.read(16)
        length = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4])
        if length < 8 or not head[4:8].isalnum():
            break
        at += length
        if at >= size:
            break
    return at
