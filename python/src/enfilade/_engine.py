"""The engine's process, and the frames that go to and from it. src/bridge/frames.ts describes them."""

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
from enfilade._shared import SharedFile, create_files

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Reply = tuple[dict[str, Any], Bytes, Bytes]
"""The message, the first array, and the others end to end. No later reply writes over either."""

MARK, SHARED_MARK = b"ENFL", b"ENFS"
HEADER = struct.Struct("<4s3I")
ERRORS = {"InputError": InputError, "PolicyError": PolicyError}
SECONDS_TO_END = 5
PIPE_BYTES = 2**16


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


def _end(process: "subprocess.Popen[bytes]", files: list[SharedFile]) -> None:
    """The end of its input tells the engine to finish its recordings and go."""
    assert process.stdin and process.stdout
    process.stdin.close()
    process.stdout.close()
    for file in files:
        file.close()
    try:
        process.wait(SECONDS_TO_END)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Engine:
    """Ends with `close`, when it is collected, or with this process."""

    def __init__(self, folder: str | None = None) -> None:
        self._files = create_files()
        try:
            self.process = _node.start(folder, [file.fileno() for file in self._files])
        except BaseException:
            for file in self._files:
                file.close()
            raise
        self.lost: str | None = None
        """Why it takes no more calls."""
        self._requests = cast(io.FileIO, self.process.stdin)
        # A small reply then takes one call to the system, and not one for each part.
        self._replies = io.BufferedReader(cast(io.FileIO, self.process.stdout), PIPE_BYTES)
        self._header = bytearray(HEADER.size)
        self._lock = threading.Lock()
        self._finalize = weakref.finalize(self, _end, self.process, self._files)
        _engines.add(self)

    def call(self, message: bytes, floats: bytes = b"") -> Reply:
        """`message` is JSON, or empty for a step."""
        if self.lost is not None:
            raise EngineError(self.lost)
        with self._lock:
            try:
                file = 0 if message else self._lendable_file()
                self._send(HEADER.pack(MARK, len(floats), file, len(message)) + floats + message)
                reply, first, others = self._receive(file)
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
        self._replies.raw.close()
        for file in self._files:
            file.close()
        self.process.returncode = 0

    def prepare_for_fork(self) -> None:
        for file in self._files:
            file.retire_if_lent()

    def _lendable_file(self) -> int:
        """Or 0, whose contents are copied out."""
        for index in range(1, len(self._files)):
            if self._files[index].borrower() is None:
                return index
        return 0

    def _abandon(self, reason: str) -> None:
        self.lost = self.lost or reason
        self.process.kill()
        self._finalize()

    def _send(self, frame: bytes) -> None:
        try:
            sent = self._requests.write(frame)
            while sent < len(frame):
                sent += self._requests.write(memoryview(frame)[sent:])
        except OSError as error:
            # Windows calls a broken pipe an invalid argument.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise EOFError from error
            raise

    def _receive(self, index: int) -> Reply:
        if self._replies.readinto(self._header) < HEADER.size:
            raise EOFError
        mark, first_size, others_size, message_size = HEADER.unpack(self._header)
        rest_size = others_size + message_size
        if mark == MARK:
            first, rest = np.empty(first_size, np.uint8), np.empty(rest_size, np.uint8)
            if self._replies.readinto(first.data) + self._replies.readinto(rest.data) < first_size + rest_size:
                raise EOFError
        elif mark == SHARED_MARK:
            file = self._files[index]
            rest = file.view(first_size, rest_size).copy()
            first = file.lend(first_size) if index > 0 else file.view(0, first_size).copy()
        else:
            self._abandon("Something in Node printed among the engine's replies; see what NODE_OPTIONS loads")
            raise EOFError
        if message_size == 0:
            return {}, first, rest
        return json.loads(rest[others_size:].tobytes().decode()), first, rest[:others_size]


_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


def _prepare_all() -> None:
    for engine in list(_engines):
        engine.prepare_for_fork()


def _disown_all() -> None:
    for engine in list(_engines):
        engine.disown()


if sys.platform != "win32":
    os.register_at_fork(before=_prepare_all, after_in_child=_disown_all)
