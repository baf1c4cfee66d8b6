"""The one function that changes vault files, keeping their permissions, tags and dates."""

import ctypes
import os
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

Keep = Callable[[bytes], None]

# Obsidian empties a file, then writes it. Replacing it in between would send that save to a deleted file.
EMPTY_SECONDS = 0.5
_IN_USE = (5, 32)  # Windows: access denied, sharing violation


class NotYet(Exception):
    """The file is being worked on, or is no longer what was read. Read it again in `seconds`."""

    def __init__(self, seconds: float = 0) -> None:
        self.seconds = seconds


class Held(NotYet):
    """Windows cannot replace a file that a scanner or a sync client has open. They soon let go."""


def write(file: Path, expected: bytes | None, content: bytes | None, *, quiet: float, keep: Keep) -> None:
    """Replace `expected` by `content`, where None stands for no file.

    `keep` must store the bytes that it is given durably: it gets whatever is about to be replaced.
    """
    file = file.resolve()
    if expected is not None:
        wait_for_quiet(file, quiet)
        if not os.access(file, os.W_OK):
            raise PermissionError(13, "Read-only file", str(file))
        keep(expected)
    slipped = _swap(file, expected, content)
    if slipped is None:
        return
    # A save landed in the file that was being replaced. It is the newest text: put it back.
    while slipped is not None:
        keep(slipped)
        content, slipped = slipped, _swap(file, content, slipped)
    raise NotYet(quiet)


def wait_for_quiet(file: Path, quiet: float) -> None:
    status = file.stat()
    # Sync services keep the remote modification time, so only the change time shows their writes.
    moments = (status.st_mtime, change_time(file, status), 0)
    age = time.time() - max(moment for moment in moments if moment <= time.time())
    if status.st_size == 0:
        quiet = max(quiet, EMPTY_SECONDS)
    if age < quiet:
        raise NotYet(quiet - age)


def stamp(file: Path) -> str:
    """Differs after any save."""
    try:
        status = file.stat()
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _swap(file: Path, expected: bytes | None, content: bytes | None) -> bytes | None:
    """Returns what an editor saved into the old file during the swap, if it did."""
    # Always the same hidden name, so that what a crash leaves behind is cleared by the next write.
    temporary = file.with_name(f".obsigate-{zlib.crc32(os.fsencode(file.name)):08x}.tmp")
    try:
        if content is not None:
            _prepare(temporary, content, like=file)
        if expected is None:
            if os.path.lexists(file):
                raise NotYet
            temporary.replace(file)
            return None
        return _replace(file, expected, None if content is None else temporary)
    except FileNotFoundError:
        raise NotYet from None
    except PermissionError as error:
        if getattr(error, "winerror", None) in _IN_USE:
            raise Held(1) from error
        raise
    finally:
        temporary.unlink(missing_ok=True)


def _prepare(temporary: Path, content: bytes, like: Path) -> None:
    if not (exists := like.exists()):
        temporary.parent.mkdir(parents=True, exist_ok=True)
    temporary.unlink(missing_ok=True)
    with temporary.open("xb") as stream:
        if exists:  # First, so that a private note is never readable by others.
            copy_metadata(like, temporary)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _replace(file: Path, expected: bytes, replacement: Path | None) -> bytes | None:
    with file.open("rb", buffering=0) as old:
        if old.readall() != expected or not os.path.samestat(os.fstat(old.fileno()), file.stat()):
            raise NotYet
        if sys.platform == "win32":  # An open file cannot be replaced there, so it cannot be read again.
            old.close()
        if replacement:
            replacement.replace(file)
        else:
            file.unlink()
        if old.closed:
            return None
        _flush_folder(file.parent)
        old.seek(0)
        found = old.readall()
        if found == expected:
            return None
        for _ in range(20):  # Obsidian truncates, then writes: let it finish.
            time.sleep(0.05)
            old.seek(0)
            before, found = found, old.readall()
            if found and found == before:
                break
        return found


def _flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


# What a file carries besides its bytes, which each system keeps in its own way.

if sys.platform == "win32":
    import msvcrt
    from ctypes import wintypes

    class _BasicInfo(ctypes.Structure):
        """FILE_BASIC_INFO. Times are in tenths of a microsecond since 1601; a zero changes nothing."""

        _fields_ = (
            *((name, ctypes.c_int64) for name in ("created", "accessed", "modified", "changed")),
            ("attributes", wintypes.DWORD),
        )

    def _basic_info(function: str, file: Path, mode: str, info: _BasicInfo) -> _BasicInfo:
        with file.open(mode) as stream:
            handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
            if not getattr(ctypes.windll.kernel32, function)(
                handle, 0, ctypes.byref(info), ctypes.sizeof(info)
            ):
                raise ctypes.WinError()
        return info

    def change_time(file: Path, status: os.stat_result) -> float:
        """Here `st_ctime` is the creation time. Opening a cloud-only file would download it."""
        with suppress(OSError):
            if not status.st_file_attributes & 0x400000:
                info = _basic_info("GetFileInformationByHandleEx", file, "rb", _BasicInfo())
                return float(info.changed / 1e7 - 11_644_473_600)
        return 0

    def _copy_the_rest(old: Path, new: Path) -> None:
        created = _basic_info("GetFileInformationByHandleEx", old, "rb", _BasicInfo()).created
        _basic_info("SetFileInformationByHandle", new, "r+b", _BasicInfo(created=created))

else:

    def change_time(file: Path, status: os.stat_result) -> float:
        return status.st_ctime

    def _copy_the_rest(old: Path, new: Path) -> None:
        status = old.stat()
        with suppress(OSError):
            os.chown(new, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
        if sys.platform == "darwin":
            acl_and_attributes = 1 | 4  # Finder tags are extended attributes.
            ctypes.CDLL(None).copyfile(os.fsencode(old), os.fsencode(new), None, acl_and_attributes)
            # A modification time from before a file's creation moves its creation back, for good.
            os.utime(new, (status.st_birthtime, status.st_birthtime))
            os.utime(new)
        elif sys.platform == "linux":  # It has no way to set a creation date.
            for name in os.listxattr(old):
                with suppress(OSError):
                    os.setxattr(new, name, os.getxattr(old, name))


def copy_metadata(old: Path, new: Path) -> None:
    """Permissions, then the owner, file tags and creation date as far as the file system keeps them."""
    if old.stat().st_mode != new.stat().st_mode:
        shutil.copymode(old, new)
    with suppress(OSError):
        _copy_the_rest(old, new)
