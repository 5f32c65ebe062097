"""The package as a stranger gets it, and the manual's examples."""

import json
import os
import re
import subprocess
import sys
import tarfile

import pytest

from conftest import REPOSITORY, start_python

PROGRAM = """if True:
    import enfilade, pathlib
    env = enfilade.parallel_env("kite-v0")
    env.reset(seed=1)
    folder = pathlib.Path(enfilade.__file__).parent
    assert (folder / "py.typed").exists() and (folder / "engine/licenses/bridge.md").exists()
    print(folder.parent.name, len(env.step({agent: [1, 0] for agent in env.agents})[0]))"""


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, words), "--no-deps"], check=True)


def wheel(folder):
    """By way of a source distribution, as `python -m build` goes, so neither may need the repository."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder], cwd=REPOSITORY / "python")
    (sdist,) = folder.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if ".venv" in name or "/tests/" in name]
    pip("wheel", sdist, "--wheel-dir", folder)
    (built,) = folder.glob("*-py3-none-any.whl")
    return built


SOURCES = {
    "folder": lambda _: REPOSITORY / "python",
    "wheel": wheel,
    # What is committed. Only this one builds the engine, in pip's own clone.
    "git": lambda _: f"git+{REPOSITORY.as_uri()}#subdirectory=python",
}


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES)
def test_it_installs_and_works_elsewhere(source, tmp_path):
    pip("install", SOURCES[source](tmp_path), "--target", tmp_path / "installed")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "installed")}
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=env, text=True) == "installed 4\n"


@pytest.mark.slow
def test_it_works_with_the_oldest_dependencies_that_it_admits(tmp_path):
    (line,) = re.findall(r"^dependencies = (.*)$", (REPOSITORY / "python" / "pyproject.toml").read_text(), re.MULTILINE)
    # NumPy's oldest has no build for the newest Pythons.
    oldest = [name.replace(">=", "==") for name in json.loads(line) if not name.startswith("numpy")]
    pip("install", *oldest, "--target", tmp_path)
    tests = [f"tests/test_{name}.py" for name in ("vector", "parallel", "network")]
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "pytest", *tests], cwd=REPOSITORY / "python", env=env, check=True)


def test_the_version_is_the_library_s():
    version = json.loads((REPOSITORY / "package.json").read_text())["version"]
    assert f'\nversion = "{version}"\n' in (REPOSITORY / "python" / "pyproject.toml").read_text()


def test_the_manual_s_examples_run(tmp_path):
    page = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    with start_python("\n".join(blocks), cwd=tmp_path) as program:
        program.communicate()
    assert program.returncode == 0
    assert {path.suffix for path in tmp_path.iterdir()} == {".recording", ".safetensors"}
