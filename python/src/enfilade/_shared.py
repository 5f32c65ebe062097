"""Files in memory, through which large replies come several times as fast as through a pipe."""

import contextlib
import mmap
import sys
import tempfile
import weakref
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

# A trainer holds one step's observations while it takes the next. The first file is never lent, and so always free.
FILE_COUNT = 3


class SharedFile:
    """It has no name, so only this process and the engine, which inherits it, can reach it, and it goes with them."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(dir="/dev/shm", buffering=0)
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
        """Before a fork, as there is no knowing when the other process lets go of its array."""
        if self.borrower() is not None:
            self.borrower = lambda: True

    def close(self) -> None:
        self._memory = b""
        self._file.close()


def create_files() -> list[SharedFile]:
    """Only Linux has a folder that is never written to a disk, and even there it may be closed to us."""
    files: list[SharedFile] = []
    with contextlib.suppress(OSError):
        while sys.platform == "linux" and len(files) < FILE_COUNT:
            files.append(SharedFile())
    # In a process whose standard streams are closed, a file may have the number of one of the engine's.
    return [file for file in files if file.fileno() > 2]
