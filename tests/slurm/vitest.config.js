import { defineConfig } from "vitest/config";

// These files are not named *.test.js, so that `npm test` needs no Slurm. `.ci/slurm.sh` starts one, and runs them.
export default defineConfig({ test: { include: ["tests/slurm/*.slurm.js"], testTimeout: 100_000 } });
