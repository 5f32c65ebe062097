// Lets `npm start`, `npm test` and `npm run build` work in a fresh clone, and after the lock file or Node has changed.
import "./node-version.mjs";
import { execSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** npm leaves out the bundler's native part where it does not suit the Node or the system that installs it. */
const bundlerLoads = () => spawnSync(process.execPath, ["--input-type=module", "--eval", 'import "vite"']).status === 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json") || !bundlerLoads()) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
}
