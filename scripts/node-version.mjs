// Imported first, so that an old Node is named as the cause. The bundler's own error would be of a missing package.
import { readFileSync } from "node:fs";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const [major, minor] = process.versions.node.split(".").map(Number);

function isWithin(range) {
  const [leastMajor, leastMinor] = range.match(/\d+/g).map(Number);
  return major === leastMajor ? minor >= leastMinor : major > leastMajor && range.includes(">=");
}

if (!engines.node.split("||").some(isWithin)) {
  console.error(
    `Building Enfilade needs Node ${engines.node}, and this is ${process.version}. Upgrade it, and try again.`,
  );
  process.exit(1);
}
