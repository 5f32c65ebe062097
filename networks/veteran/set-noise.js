// Training leaves the driving noisy and the aim nearly fixed, which a rival learns to dodge. Steadier driving and a
// scattered lead took the wins against one such rival from 48% to 70%.
//   node set-noise.js FROM TO
import { readFileSync, writeFileSync } from "node:fs";
import { readNetwork, writeNetwork } from "enfilade";

const [throttle, turn, lead, fire] = [0.2, 0.1, 0.3, 0.05];
const [from, to] = process.argv.slice(2);
const network = readNetwork(readFileSync(from));
writeFileSync(to, writeNetwork({ ...network, noise: [throttle, turn, lead, fire, 0, 0, 0, 0] }));
