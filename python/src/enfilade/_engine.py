"""The engine's process, and the frames that go to and from it. src/bridge/frames.ts describes them."""

import contextlib
import errno
import io
import json
import os
import struct
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from enfilade import _node
from enfilade._errors import EngineError, InputError, PolicyError

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Reply = tuple[dict[str, Any], list[Bytes]]

MARK = b"ENFL"
ERRORS = {"InputError": InputError, "PolicyError": PolicyError}
SECONDS_TO_END = 5
LARGEST_PIPE = 2**20


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    raise TypeError(f"a value of type {type(value).__name__} is not plain data")


_encoder = json.JSONEncoder(default=_plain, allow_nan=False)


def to_json(value: object) -> str:
    try:
        return _encoder.encode(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected only finite numbers, text, paths, lists and dicts: {error}") from None


def _end(process: "subprocess.Popen[bytes]") -> None:
    """The end of its input tells the engine to finish its recordings and go."""
    assert process.stdin and process.stdout
    process.stdin.close()
    process.stdout.close()
    try:
        process.wait(SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Engine:
    """Ends with `close`, when it is collected, or with this process."""

    def __init__(self, folder: str | None = None) -> None:
        self.process = _node.start(folder)
        self.lost: str | None = None
        """Why it takes no more calls."""
        self._requests = cast(io.FileIO, self.process.stdin)
        self._replies = cast(io.FileIO, self.process.stdout)
        self._lock = threading.Lock()
        self._finalize = weakref.finalize(self, _end, self.process)
        _engines.add(self)

    def expect(self, size: int) -> None:
        """Makes room for replies of this many bytes, which spares the processes from taking turns within one."""
        if sys.platform == "linux" and size > 2**16:
            import fcntl

            # A user's pipes have a quota.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self._replies, fcntl.F_SETPIPE_SZ, min(size, LARGEST_PIPE))

    def call(self, message: str, arrays: Sequence[Floats] = ()) -> Reply:
        """`message` is JSON. Each array of the reply has memory of its own."""
        if self.lost is not None:
            raise EngineError(self.lost)
        with self._lock:
            try:
                self._send([message.encode(), *(array.tobytes() for array in arrays)])
                reply, parts = self._receive()
            except EOFError:
                self._finalize()
                self.lost = self.lost or f"The engine has ended, with status {self.process.returncode}"
                raise EngineError(self.lost) from None
            except BaseException:
                # Half a frame may have passed, so nothing more can.
                self._abandon("The engine was stopped, as a call to it was interrupted")
                raise
        if "error" in reply:
            if reply.get("isFatal"):
                self._abandon("The engine was stopped, as a policy hung")
            raise ERRORS.get(reply["error"], EngineError)(reply["text"])
        return reply, parts

    def close(self) -> None:
        self.lost = "The environment is closed"
        self._finalize()

    def disown(self) -> None:
        """In a forked copy of this process, whose pipes would keep the engine from seeing its own client go."""
        self.lost = "The engine belongs to the process that this one was forked from"
        self._finalize.detach()
        self._requests.close()
        self._replies.close()
        self.process.returncode = 0

    def _abandon(self, reason: str) -> None:
        self.lost = self.lost or reason
        self.process.kill()
        self._finalize()

    def _send(self, parts: list[bytes]) -> None:
        header = struct.pack(f"<4s{len(parts) + 1}I", MARK, len(parts), *map(len, parts))
        left = memoryview(b"".join([header, *parts]))
        try:
            while left:
                left = left[self._requests.write(left) :]
        except OSError as error:
            # Windows calls a broken pipe an invalid argument.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise EOFError from error
            raise

    def _receive(self) -> tuple[dict[str, Any], list[Bytes]]:
        mark, count = struct.unpack("<4sI", self._read(8).data)
        if mark != MARK:
            self._abandon("Something in Node printed among the engine's replies; see what NODE_OPTIONS loads")
            raise EOFError
        message, *parts = map(self._read, struct.unpack(f"<{count}I", self._read(4 * count).data))
        return json.loads(message.tobytes().decode()), parts

    def _read(self, size: int) -> Bytes:
        array = np.empty(size, np.uint8)
        left = array.data
        while left:
            count = self._replies.readinto(left)
            if not count:
                raise EOFError
            left = left[count:]
        return array


_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


def _disown_all() -> None:
    for engine in list(_engines):
        engine.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
