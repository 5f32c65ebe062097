// The Python package's chores: node scripts/python.mjs setup | check | test [pytest's arguments]
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

const isWindows = process.platform === "win32";
const own = resolve("python/.venv", isWindows ? "Scripts/python.exe" : "bin/python");
const onPath = isWindows ? ["python", "py"] : ["python3", "python"];

function run(program, args, cwd = "python") {
  const { status, error } = spawnSync(program, args, { cwd, stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** The first Python that is new enough, and can run `code`. */
function findPython(candidates, code) {
  const test = `import sys; assert sys.version_info >= (3, 10); ${code}`;
  return candidates.find((program) => spawnSync(program, ["-c", test]).status === 0);
}

function giveUp(message, isFailure = true) {
  console.error(message);
  process.exit(isFailure ? 1 : 0);
}

const SETUP = "With Python 3.10 or later installed, `npm run python:setup` puts them in python/.venv.";

const chores = {
  setup() {
    const python = findPython(onPath, "import venv") ?? giveUp("This needs Python 3.10 or later on the PATH.");
    run(python, ["-m", "venv", ".venv"]);
    run(own, ["-m", "pip", "install", "--quiet", "--requirement", "requirements-dev.txt"]);
  },
  check() {
    const python = findPython([own, ...onPath], "import ruff, mypy") ?? giveUp(`This needs Ruff and mypy. ${SETUP}`);
    run(python, ["-m", "ruff", "check"], ".");
    run(python, ["-m", "ruff", "format", "--check"], ".");
    run(python, ["-m", "mypy"]);
  },
  test(...args) {
    const python =
      findPython([own, ...onPath], "import pytest, pettingzoo; from gymnasium.vector import AutoresetMode") ??
      giveUp(
        `The Python tests did not run: they need pytest, PettingZoo and Gymnasium. ${SETUP}`,
        !["", "0", "false"].includes(process.env.CI ?? ""),
      );
    run(python, ["-m", "pytest", ...args]);
  },
};

const [chore, ...args] = process.argv.slice(2);
chores[chore](...args);
