/** The parts of a recording; see docs/formats.md. */
export const Tag = {
  header: "HEAD",
  hash: "HASH",
  keyframe: "KEYF",
  commands: "CMDS",
  decision: "DECS",
  end: "DONE",
} as const;
