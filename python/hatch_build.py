"""Builds the engine into the package, unless the one there is newer than all that it is made from."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCE_FOLDERS = ["assembly", "scenarios", "scripts", "src", "tasks"]
SOURCE_FILES = ["asconfig.json", "package-lock.json"]


def is_stale(engine: Path, repository: Path) -> bool:
    built = [engine, repository / "build" / "kernel.wasm"]
    sources = [repository / name for name in SOURCE_FILES]
    sources += [path for name in SOURCE_FOLDERS for path in (repository / name).rglob("*")]
    changed = max(path.stat().st_mtime for path in sources if path.is_file() and path.parent.name != "generated")
    return any(not path.exists() or path.stat().st_mtime < changed for path in built)


class EngineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        package = Path(self.root).resolve()
        repository = package.parent
        engine = package / "src" / "enfilade" / "engine" / "bridge.mjs"
        if not (repository / "src" / "bridge").is_dir():
            # A source distribution carries the engine ready built.
            if not engine.exists():
                raise RuntimeError("The engine's source is missing: install from a whole clone of the repository")
            return
        if not is_stale(engine, repository):
            return
        node = shutil.which("node")
        if node is None:
            raise RuntimeError("Building Enfilade needs Node.js 20.19+ or 22.12+, with npm: see https://nodejs.org")
        for script in (["scripts/install.mjs"], ["scripts/build.mjs", "kernel", "bridge"]):
            subprocess.run([node, *script], cwd=repository, check=True)
