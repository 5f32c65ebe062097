import type { Battle, BattleOptions, Command } from "../engine/api.js";
import { hasBegunTick, snapshotInSteps } from "../engine/battle.js";
import { createBattle, RULES_VERSION, restoreBattle } from "../engine/index.js";
import type { NetworkCommand } from "../engine/networks/api.js";
import type { Policy } from "../engine/policies/api.js";
import { refuse, sourceOf } from "../engine/snapshot/container.js";
import { finish } from "../engine/snapshot/steps.js";
import { InputError } from "../input/index.js";
import type { TimedCommands } from "../recording/link.js";
import { History } from "./history.js";
import type { Journal } from "./journal.js";
import type { BattleStatus, StartOptions } from "./messages.js";
import type { Origin } from "./origin.js";
import { StrengthLog } from "./strengths.js";
import { SwarmLog } from "./swarm-log.js";

const DEFAULT_HISTORY_BYTES = 128_000_000;

function battleAt(origin: Origin, options: BattleOptions): Promise<Battle> {
  if ("scenario" in origin) return createBattle(origin.scenario, options);
  if ("snapshot" in origin) return restoreBattle(origin.snapshot, options);
  return restoreBattle(origin.recording.keyframeAt(origin.recording.firstTick), options);
}

/** A battle that can be put back to any tick of its past. Before the last tick, it repeats the commands given then. */
export class Timeline {
  /** Another object after each restore. */
  battle: Battle;
  readonly history: History;
  readonly strengths = new StrengthLog();
  readonly swarms = new SwarmLog();
  /** Where the recording or script that it was opened with ends, unless it has forked from that. */
  recordedEnd: number | null = null;
  readonly #origin: Origin;
  readonly #options: BattleOptions;
  readonly #policies = new Map<string, Policy>();
  /** Commands given at the last tick, which the history has yet to hear of. */
  #waiting: Command[] = [];
  /** Whether the battle has those, and the policies. In the past, their decisions are among the commands. */
  #isCaughtUp = false;
  #restoredAt: number;
  /** A hash has differed from the recorded one since the last restore. */
  #hasStrayed = false;
  readonly #hasOldScript: boolean;
  #isDisposed = false;

  private constructor(battle: Battle, origin: Origin, options: BattleOptions, start: StartOptions) {
    const history = new History(battle.tick, start.historyBytes ?? DEFAULT_HISTORY_BYTES);
    this.battle = this.#listenTo(battle);
    this.history = history;
    this.#options = options;
    this.#restoredAt = battle.tick;
    this.#origin = origin;
    this.#hasOldScript = (start.script?.rules ?? RULES_VERSION) !== RULES_VERSION;
    if ("recording" in origin && !start.script) history.adopt(origin.recording);
    else if (start.script) {
      history.lastTick = Math.max(battle.tick, start.script.lastTick);
      for (const [tick, commands] of start.script.commands) {
        if (tick < history.lastTick) history.keepCommands(tick, commands);
        else if (tick === history.lastTick) this.#waiting = commands;
      }
    }
    if (history.lastTick > battle.tick) this.recordedEnd = history.lastTick;
    history.note(battle, 0);
    this.strengths.note(battle);
  }

  static async open(origin: Origin, options: BattleOptions, start: StartOptions): Promise<Timeline> {
    const battle = await battleAt(origin, options);
    // A snapshot's queued commands will be in the history, so going back must not queue them a second time.
    const kept = "snapshot" in origin ? { snapshot: sourceOf(battle.snapshot({ queue: false })) } : origin;
    if (kept === origin || !start.script) return new Timeline(battle, kept, options, start);
    battle.dispose();
    return new Timeline(await battleAt(kept, options), kept, options, start);
  }

  get isInThePast(): boolean {
    return this.battle.tick < this.history.lastTick;
  }

  /** It replays a recording that today's rules do not fight as it was recorded, so only its keyframes are true. */
  get isApproximate(): boolean {
    const hasOtherRules = this.history.rules !== RULES_VERSION;
    const { tick } = this.battle;
    return tick <= (this.recordedEnd ?? -1) && tick !== this.#restoredAt && (hasOtherRules || this.#hasStrayed);
  }

  /** The battle has gone its own way, and the recording has the truth for this tick; or a policy failed in mid-tick. */
  get needsCorrecting(): boolean {
    return hasBegunTick(this.battle) || (this.isApproximate && this.history.isRecordedAt(this.battle.tick));
  }

  get policies(): BattleStatus["policies"] {
    // A battle that has come from the past has yet to be given those that wait for its end.
    const waits = (name: string) =>
      this.#policies.has(name) || this.#waiting.some((command) => command.type === "network" && command.name === name);
    return this.battle.policies.map((policy) => ({
      ...policy,
      isGiven: policy.isGiven || waits(policy.name),
    }));
  }

  get commands(): TimedCommands[] {
    const { history } = this;
    if (!history.isWhole) throw new Error("This battle has had too many commands to keep. Save a snapshot instead.");
    const given = history.commandTicks.map((tick): TimedCommands => [tick, history.commandsAt(tick)]);
    return this.#waiting.length > 0 ? [...given, [history.lastTick, this.#waiting]] : given;
  }

  /** Runs one tick, and gives the milliseconds that it took. */
  advance(): number {
    const { battle, history } = this;
    if (this.isInThePast) for (const command of history.commandsAt(battle.tick)) this.#repeat(command);
    this.catchUp();
    const started = performance.now();
    battle.step();
    const took = performance.now() - started;
    if (battle.tick > history.lastTick) this.#waiting = [];
    this.strengths.note(battle);
    for (const log of this.swarms.sampled) log.note(battle);
    const recorded = history.hashes.get(battle.tick);
    if (recorded !== undefined && recorded !== battle.hash()) this.#hasStrayed = true;
    if (!this.isApproximate) history.note(battle, took);
    return took;
  }

  /** A command in the past changes what follows, so it forks. */
  command(command: Command): void {
    this.catchUp();
    this.battle.command(command);
    if (this.isInThePast) this.fork();
    this.catchUp();
    this.#waiting.push(command.type === "order" ? { ...command, tanks: Array.from(command.tanks) } : command);
  }

  /** Unless it forks, a policy that is given in the past waits for the end of the timeline. */
  setPolicy(name: string, policy: Policy, forks: boolean): void {
    if (forks || !this.isInThePast) this.battle.setPolicy(name, policy);
    this.#policies.set(name, policy);
    this.#waiting = this.#waiting.filter((command) => command.type !== "network" || command.name !== name);
    if (forks && this.isInThePast) this.fork();
  }

  /** A network is data, so it is given as a command, which the history keeps. */
  setNetwork(command: NetworkCommand, forks: boolean): void {
    if (forks || !this.isInThePast) this.command(command);
    else this.#waiting.push(command);
    this.#policies.delete(command.name);
  }

  fork(): void {
    if (this.isInThePast) this.#waiting = [];
    this.history.cutAt(this.battle.tick);
    this.strengths.cutAt(this.battle.tick);
    this.swarms.cutAt(this.battle.tick);
    this.recordedEnd = null;
  }

  /** Restores the last keyframe before that tick, unless running on from here is as good. Says whether it did. */
  async jumpToward(tick: number): Promise<boolean> {
    const latest = () => this.history.keyframeTicks.findLast((at) => at <= tick) ?? this.history.firstTick;
    if (latest() <= this.battle.tick && this.battle.tick <= tick && !this.needsCorrecting) return false;
    this.history.finishKeyframe();
    const keyframe = latest();
    for (const log of [this.strengths, ...this.swarms.sampled]) log.leave(this.battle);
    const bytes = this.history.keyframeAt(keyframe);
    const restored = await (bytes ? restoreBattle(bytes, this.#options) : battleAt(this.#origin, this.#options));
    if (restored.tick !== keyframe) {
      restored.dispose();
      refuse(`the recording is damaged: its keyframe for tick ${keyframe} is of another tick`);
    }
    (this.#isDisposed ? restored : this.battle).dispose();
    this.battle = this.#listenTo(restored);
    this.#isCaughtUp = false;
    this.#restoredAt = keyframe;
    this.#hasStrayed = false;
    return true;
  }

  /** A scenario's first tick is made again when it is wanted, which spares every start the cost of a snapshot. */
  async firstKeyframe(onProgress: (share: number) => void): Promise<Uint8Array> {
    const kept = this.history.keyframeAt(this.history.firstTick);
    if (kept) return kept;
    const battle = await battleAt(this.#origin, { ...this.#options, threads: 1 });
    try {
      return finish(snapshotInSteps(battle, { queue: false }), onProgress);
    } finally {
      battle.dispose();
    }
  }

  takeChanges(): Omit<Journal, "isWhole" | "tick" | "policies"> {
    const { recordedEnd } = this;
    return { ...this.history.takeChanges(), ...this.strengths.takeChanges(), recordedEnd, waiting: this.#waiting };
  }

  /** Takes over from another worker's timeline of the same origin. The battle is still at its start. */
  resume(journal: Journal): void {
    this.history.resume(journal);
    this.strengths.resume(journal);
    this.recordedEnd = journal.recordedEnd;
    this.#waiting = journal.waiting;
  }

  dispose(): void {
    this.#isDisposed = true;
    this.battle.dispose();
  }

  /** Gives a battle that has come to the end of its past what only new ticks need. */
  catchUp(): void {
    if (this.#isCaughtUp || this.isInThePast) return;
    this.#isCaughtUp = true;
    for (const [name, policy] of this.#policies) this.battle.setPolicy(name, policy);
    for (const command of this.#waiting) this.#repeat(command);
  }

  #listenTo(battle: Battle): Battle {
    battle.watch({
      dueAt: Infinity,
      see() {},
      hear: (commands, tick) => {
        if (tick >= this.history.lastTick) this.history.keepCommands(tick, commands);
      },
    });
    return battle;
  }

  #repeat(command: Command): void {
    try {
      this.battle.command(command);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // In a battle that has gone another way a spawn may not fit. The next keyframe brings its tanks.
      if (this.history.rules !== RULES_VERSION || this.#hasOldScript || this.#hasStrayed) return;
      refuse(`the command at tick ${this.battle.tick} cannot be carried out: ${error.message}`);
    }
  }
}
