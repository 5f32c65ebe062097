import { type LiveBattle, type LiveBattleOptions, type Scenario, startBattle, teamColors } from "enfilade/browser";
import type { Choice, PolicyChoice } from "./work/choice.js";

/** A battle that is open. */
export interface Session {
  choice: Choice;
  /** Null for a snapshot or recording. */
  scenario: Scenario | null;
  battle: LiveBattle;
  /** A CSS colour for each team. */
  colors: string[];
  /** Those that the user has swapped in. They are there again after a restart. */
  policies: Record<string, PolicyChoice>;
}

interface Listeners extends Pick<LiveBattleOptions, "signal" | "speed" | "onStatus" | "onProgress"> {
  onDeath(error: Error): void;
  /** The battle starts without that policy. */
  onRefusedPolicy(error: Error): void;
}

/** Starts the battle, with its policies in place before its first tick. */
export async function startSession(
  choice: Choice,
  policies: Session["policies"],
  listeners: Listeners,
): Promise<Session> {
  const { source, script, threads, until, paused = false } = choice;
  const { onDeath, onRefusedPolicy, speed, ...options } = listeners;
  const session = { choice, scenario: source instanceof File ? null : source, policies };
  const battle = await startBattle(source, {
    ...options,
    script,
    threads,
    until,
    profile: true,
    paused: paused || Object.keys(policies).length > 0,
    speed: until === undefined ? speed : Infinity,
    onError(error) {
      // One of them may be why.
      session.policies = {};
      onDeath(error);
    },
  });
  for (const [name, { source, takesTeam, file }] of Object.entries(policies)) {
    await battle.setPolicy(name, source, { takesTeam: takesTeam && !script, file, forks: false }).catch((error) => {
      // An edit may have taken its name away.
      if (error.name !== "InputError") throw error;
      delete policies[name];
      onRefusedPolicy(error);
    });
  }
  const { status } = battle;
  if (status.paused && !paused && status.tick !== until && !status.outcome) await battle.resume();
  return Object.assign(session, { battle, colors: teamColors(battle.scene.teams) });
}
