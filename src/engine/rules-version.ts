import fingerprints from "./rules-versions.json";

/**
 * Goes up whenever a release would fight some battle differently, or hash it differently. The list holds a fingerprint
 * of the pinned hashes for each version so far, and `npm run pin` adds to it.
 */
export const RULES_VERSION: number = fingerprints.length;
