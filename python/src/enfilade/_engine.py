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
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from enfilade import _node
from enfilade._errors import EngineError, InputError, PolicyError

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Reply = tuple[dict[str, Any], Bytes, Bytes]
"""The message, the first array, and the others end to end. The last two each have new memory of their own."""

MARK = b"ENFL"
HEADER = struct.Struct("<4s3I")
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


def to_json(value: object) -> bytes:
    try:
        return _encoder.encode(value).encode()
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
        self._header = memoryview(bytearray(HEADER.size))
        self._lock = threading.Lock()
        self._finalize = weakref.finalize(self, _end, self.process)
        _engines.add(self)

    def expect(self, size: int) -> None:
        """Makes room for replies of this many bytes, which spares the processes from taking turns within one."""
        if sys.platform == "linux" and size > 2**16:
            import fcntl

            # A user's pipes have a quota.
            with contextlib.suppress(OSError):
                fcntl.fcntl(self._replies, fcntl.F_SETPIPE_SZ, min(size + 2**12, LARGEST_PIPE))

    def call(self, message: bytes, floats: bytes = b"") -> Reply:
        """`message` is JSON, or empty for a step."""
        if self.lost is not None:
            raise EngineError(self.lost)
        with self._lock:
            try:
                self._send(HEADER.pack(MARK, len(floats), 0, len(message)) + floats + message)
                reply, first, others = self._receive()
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
        return reply, first, others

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

    def _send(self, frame: bytes) -> None:
        left = memoryview(frame)
        try:
            while left:
                left = left[self._requests.write(left) :]
        except OSError as error:
            # Windows calls a broken pipe an invalid argument.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise EOFError from error
            raise

    def _receive(self) -> Reply:
        self._fill(self._header)
        mark, first_size, others_size, message_size = HEADER.unpack(self._header)
        if mark != MARK:
            self._abandon("Something in Node printed among the engine's replies; see what NODE_OPTIONS loads")
            raise EOFError
        first, rest = np.empty(first_size, np.uint8), np.empty(others_size + message_size, np.uint8)
        self._fill(first.data)
        self._fill(rest.data)
        if message_size == 0:
            return {}, first, rest
        return json.loads(rest[others_size:].tobytes()), first, rest[:others_size]

    def _fill(self, left: memoryview) -> None:
        while left:
            count = self._replies.readinto(left)
            if not count:
                raise EOFError
            left = left[count:]


_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


def _disown_all() -> None:
    for engine in list(_engines):
        engine.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
