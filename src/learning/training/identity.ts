/** What must be the same for a checkpoint to be carried on from, each thing by its name. */
import { buf as crc32 } from "crc-32";
import { sum } from "d3-array";
import { strToU8 } from "fflate";
import type { Network } from "../../engine/networks/api.js";
import { writeNetwork } from "../../engine/networks/file.js";
import type { Policy } from "../../engine/policies/api.js";
import { RULES_VERSION } from "../../engine/rules-version.js";
import { embedMap } from "../../recording/link.js";
import { originOf } from "../../user-code/origins.js";
import type { Identity } from "./checkpoint.js";
import type { Loader } from "./loader.js";
import type { Matchmaker } from "./matchmaker.js";
import type { OwnRewards } from "./own-rewards.js";
import type { Settings, TrainOptions } from "./settings.js";

export type { Identity };

type Code = Policy | Network | OwnRewards;

const REHEARSAL_STEPS = 200;

const digestOf = (data: string | Uint8Array) => String(crc32(typeof data === "string" ? strToU8(data) : data));

const functionOf = (code: Code) => ("reward" in code ? code.reward : code.decide);

function digestOfCode(code: Code): string {
  const work = functionOf(code);
  return digestOf(work ? JSON.stringify(code) + (originOf(work)?.source ?? work) : writeNetwork(code as Network));
}

/**
 * Of code that was not loaded from a file, only one function's text can be read, and not what that calls or uses. So it is
 * also known by what it does in the start of a battle.
 */
async function rehearse(matchmaker: Matchmaker, first: Network): Promise<string> {
  const traces: string[] = [];
  for (const opponent of matchmaker.yardsticks) {
    const match = await matchmaker.matchForScore(first, opponent, 1, "training");
    try {
      const actions = new Float32Array(match.agents.length * match.actionNames.length);
      let step = await match.reset(0);
      for (let turn = 0; turn < REHEARSAL_STEPS && !step.done[0]; turn++) {
        step = await match.step(actions);
        traces.push(String(sum(step.rewards)));
      }
      traces.push(match.battle(0).hash());
    } finally {
      match.dispose();
    }
  }
  return digestOf(traces.join());
}

export async function identityOf(
  matchmaker: Matchmaker,
  loader: Loader,
  { environment = {}, against = [], mix }: TrainOptions,
  { scoreEpisodes: _, ...settings }: Settings,
  first: Network,
): Promise<Identity> {
  const { policies = {}, ...options } = environment;
  const { course, rewards } = matchmaker;
  const codes: [string, Code][] = [
    ...Object.entries(policies).map(([name, policy]): [string, Code] => [`the policy ${name}`, policy]),
    ...(rewards ? [["the module of rewards", rewards] as [string, Code]] : []),
  ];
  for (const [index, one] of against.entries()) if (typeof one !== "string") codes.push([`opponent ${index + 1}`, one]);
  for (const [file, loading] of loader.policies) codes.push([file, await loading]);
  const isOpaque = codes.map(([, code]) => functionOf(code)).some((work) => work && !originOf(work));

  const battles: string[] = [];
  for (const levels of [course.mix.first, ...course.mix.lines.flat()])
    battles.push(digestOf(JSON.stringify(await embedMap((await course.mix.stageAt(levels)).scenario))));
  const names = against.length > 0 ? matchmaker.fixed.map(({ name }) => name) : undefined;
  const values = Object.entries({ ...options, ...settings, against: names, mix, "the rules version": RULES_VERSION });
  return {
    "the battle": battles.join(),
    ...Object.fromEntries(
      values.flatMap(([name, value]) => (value === undefined ? [] : [[name, JSON.stringify(value)]])),
    ),
    ...Object.fromEntries(codes.map(([name, code]) => [name, digestOfCode(code)])),
    ...(isOpaque && { "what its code does": await rehearse(matchmaker, first) }),
    "the first weights": digestOf(writeNetwork(first)),
  };
}
