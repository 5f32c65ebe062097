"""Finds Node, and starts the engine in it."""

import functools
import json
import shutil
import subprocess
import sys
from pathlib import Path

from enfilade._errors import EngineError

SCRIPT = Path(__file__).resolve().parent / "engine" / "bridge.mjs"
ADVICE = "Enfilade needs Node.js 20.19+ or 22.3+ as `node` on the PATH. Install it from https://nodejs.org"


@functools.cache
def _check(found: str) -> str:
    """The program behind a version manager's shim, which would otherwise stand between the two processes."""
    question = [found, "-p", "JSON.stringify([process.versions.node,process.execPath])"]
    try:
        answer = subprocess.run(question, stdin=subprocess.DEVNULL, capture_output=True, timeout=60, check=True)
        version, program = json.loads(answer.stdout.splitlines()[-1])
        release = tuple(int(number) for number in version.split(".")[:2])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise EngineError(f"{found} does not work as Node.js: {said or error}\n{ADVICE}") from error
    if not ((20, 19) <= release < (21,) or release >= (22, 3)):
        raise EngineError(f"{found} is Node.js {version}. {ADVICE}")
    return str(program)


def start(folder: str | None, shared: list[int]) -> "subprocess.Popen[bytes]":
    """The child gets no signal from the terminal, so it is still there for a program that catches Ctrl-C.

    `shared` has the descriptors of the files for large replies.
    """
    found = shutil.which("node")
    if found is None:
        raise EngineError(f"Node.js was not found. {ADVICE}")
    if not SCRIPT.exists():
        raise EngineError(f"The engine is not built: {SCRIPT} is missing. Run `npm run build` in the repository")
    command = [_check(found), str(SCRIPT), *map(str, shared)]
    if sys.platform == "linux":
        import resource

        # Without the flag, V8 reserves 10 GB of address space for each WebAssembly memory.
        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            command.insert(1, "--disable-wasm-trap-handler")
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            pass_fds=shared,
            cwd=folder,
            start_new_session=True,
            creationflags=flags,
        )
    except OSError as error:
        raise EngineError(f"The engine could not start: {error}") from error
