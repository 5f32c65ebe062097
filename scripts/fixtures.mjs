// Rewrites the snapshot and recording of format 1 that the tests open. Once a release has written that format, leave
// them as they are: they stand for the files that its users have.
import { writeFileSync } from "node:fs";
import { createBattle, recordBattle } from "enfilade";
import { eventful, giveCommands, picture, playScript } from "../tests/support/eventful.js";

const write = (name, data) => writeFileSync(new URL(`../tests/fixtures/${name}`, import.meta.url), data);

const battle = await createBattle(eventful, { threads: 1 });
const pieces = [];
const recorder = recordBattle(battle, (piece) => pieces.push(piece), { keyframeEvery: 200 });
const keyframes = [picture(battle)];
playScript(battle, 200);
keyframes.push(picture(battle));

giveCommands(battle);
write("format-1.snapshot", battle.snapshot());
battle.step();
playScript(battle, 400);
keyframes.push(picture(battle));
recorder.finish();
write("format-1.recording", Buffer.concat(pieces));

write("format-1.json", `${JSON.stringify({ keyframes }, null, 2)}\n`);
