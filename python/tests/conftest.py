import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import enfilade

REPOSITORY = Path(__file__).resolve().parents[2]
TASKS = sorted(path.stem for path in (REPOSITORY / "tasks").glob("*.json"))


def duel(**more):
    """Two agents, the first of them frail and the only one within reach of the enemy, which stands still."""
    return {
        "tickRate": 10,
        "map": {"size": [200, 60]},
        "types": {"frail": {"health": 1}, "post": {"sight": {"angle": 360}}},
        "teams": [
            {
                "name": "red",
                "groups": [
                    {"type": "frail", "count": 1, "area": [20, 28, 4, 4], "behavior": "policy"},
                    {"count": 1, "area": [180, 28, 4, 4], "behavior": "policy"},
                ],
            },
            {"name": "blue", "groups": [{"type": "post", "count": 1, "area": [8, 28, 4, 4], "behavior": "hold"}]},
        ],
        "end": {"ticks": 120},
        **more,
    }


def node(code, *arguments):
    """Runs a program that has the library as `enfilade`, and gives the JSON that it prints."""
    program = f"import * as enfilade from {json.dumps((REPOSITORY / 'dist' / 'index.js').as_uri())};\n{code}"
    return json.loads(subprocess.check_output(["node", "--input-type=module", "-e", program, *map(str, arguments)]))


def command(*words):
    return json.loads(subprocess.check_output(["node", REPOSITORY / "dist" / "cli.js", *map(str, words), "--json"]))


def start_python(code, **options):
    """Another Python, with the package as these tests have it."""
    path = str(Path(enfilade.__file__).parents[1])
    env = {**os.environ, "PYTHONPATH": path}
    return subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE, text=True, **options)


@pytest.fixture
def policy_file(tmp_path):
    def write(body):
        path = tmp_path / "policy.js"
        path.write_text(f"export default {{ decide({{ tick }}) {{ {body} }} }};")
        return path

    return write
