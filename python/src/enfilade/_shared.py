"""Files in memory, through which large replies come several times as fast as through a pipe."""

import contextlib
import ctypes
import mmap
import os
import sys
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A trainer holds one step's observations while it takes the next. The first file is never lent, and so always free.
FILE_COUNT = 3

# Linux's. Python has no way to map at an address, and conda's builds have no `os.memfd_create`.
MFD_CLOEXEC, MAP_FIXED = 1, 0x10
_libc: Any = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def _checked(result: int) -> int:
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class SharedFile:
    """It has no name, so only this process and the engine, which inherits it, can reach it, and it goes with them.

    It takes no room in /dev/shm, which is small in a container, and which the user's own queues need.
    """

    def __init__(self) -> None:
        self._file = os.fdopen(_checked(_libc.memfd_create(b"enfilade", MFD_CLOEXEC)), "r+b", buffering=0)
        self._memory: mmap.mmap | bytes = b""
        self.borrower: Callable[[], object] = lambda: None
        """Gives None once nobody holds what was lent."""

    def fileno(self) -> int:
        return self._file.fileno()

    def view(self, start: int, size: int) -> NDArray[np.uint8]:
        if start + size > len(self._memory):
            self._memory = mmap.mmap(self.fileno(), 0)
        return np.frombuffer(self._memory, np.uint8, size, start)

    def lend(self, size: int) -> NDArray[np.uint8]:
        """Every view of the array keeps that alive, and the file from being used again."""
        array = self.view(0, size)
        self.borrower = weakref.ref(array)
        return array

    def retire_if_lent(self) -> None:
        """Makes what is on loan this process's own, where it lies, so that a fork gets a copy as of any other array.

        The file is then never written again, as there is no knowing when the other process lets go. Lending a private
        mapping from the start would cost as much as copying each step.
        """
        if isinstance(array := self.borrower(), np.ndarray):
            self.borrower = lambda: True
            _libc.mmap.restype = ctypes.c_ssize_t
            place = ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes)
            access = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | MAP_FIXED
            _checked(_libc.mmap(*place, *access, self.fileno(), ctypes.c_long(0)))

    def close(self) -> None:
        self.retire_if_lent()
        self._memory = b""
        self._file.close()


def create_files() -> list[SharedFile]:
    """Only Linux has such files, and even there they may be closed to us."""
    files: list[SharedFile] = []
    with contextlib.suppress(OSError):
        while hasattr(_libc, "memfd_create") and len(files) < FILE_COUNT:
            files.append(SharedFile())
    # In a process whose standard streams are closed, a file may have the number of one of the engine's.
    return [file for file in files if file.fileno() > 2]
