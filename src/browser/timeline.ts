import type { Battle, BattleOptions, Command } from "../engine/api.js";
import { createBattle, RULES_VERSION, restoreBattle } from "../engine/index.js";
import type { Network } from "../engine/networks/api.js";
import type { Policy } from "../engine/policies/api.js";
import { refuse, sourceOf } from "../engine/snapshot/container.js";
import { InputError } from "../scenario/index.js";
import { History } from "./history.js";
import type { StartOptions } from "./messages.js";
import type { Origin } from "./origin.js";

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
  /** Where the recording or script that it was opened with ends, unless it has forked from that. */
  recordedEnd: number | null = null;
  readonly #origin: Origin;
  readonly #options: BattleOptions;
  readonly #policies = new Map<string, Policy | Network>();
  /** Policies decide only new ticks; in the past their decisions are among the commands. */
  #hasPolicies = false;
  #restoredAt: number;
  /** A hash has differed from the recorded one since the last restore. */
  #hasStrayed = false;
  #isDisposed = false;

  private constructor(battle: Battle, origin: Origin, options: BattleOptions, start: StartOptions) {
    const history = new History(battle.tick, start.historyBytes ?? DEFAULT_HISTORY_BYTES);
    this.battle = this.#listenTo(battle);
    this.history = history;
    this.#options = options;
    this.#restoredAt = battle.tick;
    this.#origin = origin;
    if ("recording" in origin) history.adopt(origin.recording);
    else if (start.script) {
      history.lastTick = Math.max(battle.tick, start.script.lastTick);
      for (const [tick, commands] of start.script.commands) {
        if (tick < history.lastTick) history.keepCommands(tick, commands);
      }
    }
    if (history.lastTick > battle.tick) this.recordedEnd = history.lastTick;
    history.note(battle, 0);
  }

  static async open(origin: Origin, options: BattleOptions, start: StartOptions): Promise<Timeline> {
    const battle = await battleAt(origin, options);
    // A snapshot's queued commands will be in the history, so going back must not queue them a second time.
    const kept = "snapshot" in origin ? { snapshot: sourceOf(battle.snapshot({ queue: false })) } : origin;
    return new Timeline(battle, kept, options, start);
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

  /** The battle has gone its own way, and the recording has the truth for this tick. */
  get needsCorrecting(): boolean {
    return this.isApproximate && this.history.isRecordedAt(this.battle.tick);
  }

  /** Runs one tick, and gives the milliseconds that it took. */
  advance(): number {
    const { battle, history } = this;
    if (this.isInThePast) for (const command of history.commandsAt(battle.tick)) this.#repeat(command);
    else if (!this.#hasPolicies) {
      for (const [name, policy] of this.#policies) battle.setPolicy(name, policy);
      this.#hasPolicies = true;
    }
    const started = performance.now();
    battle.step();
    const took = performance.now() - started;
    const recorded = history.hashes.get(battle.tick);
    if (recorded !== undefined && recorded !== battle.hash()) this.#hasStrayed = true;
    if (!this.isApproximate) history.note(battle, took);
    return took;
  }

  /** A command in the past changes what follows, so it forks. */
  command(command: Command): void {
    this.battle.command(command);
    if (this.isInThePast) this.fork();
  }

  setPolicy(name: string, policy: Policy | Network): void {
    this.battle.setPolicy(name, policy);
    this.#policies.set(name, policy);
    if (this.isInThePast) this.fork();
  }

  fork(): void {
    this.history.cutAt(this.battle.tick);
    this.recordedEnd = null;
  }

  /** Restores the last keyframe before that tick, unless running on from here is as good. Says whether it did. */
  async jumpToward(tick: number): Promise<boolean> {
    const keyframe = this.history.keyframeTicks.findLast((at) => at <= tick) ?? this.history.firstTick;
    if (keyframe <= this.battle.tick && this.battle.tick <= tick && !this.needsCorrecting) return false;
    const bytes = this.history.keyframeAt(keyframe);
    const restored = await (bytes ? restoreBattle(bytes, this.#options) : battleAt(this.#origin, this.#options));
    if (restored.tick !== keyframe) {
      restored.dispose();
      refuse(`the recording is damaged: its keyframe for tick ${keyframe} is of another tick`);
    }
    (this.#isDisposed ? restored : this.battle).dispose();
    this.battle = this.#listenTo(restored);
    this.#hasPolicies = false;
    this.#restoredAt = keyframe;
    this.#hasStrayed = false;
    return true;
  }

  /** A scenario's first tick is made again when it is wanted, which spares every start the cost of a snapshot. */
  async firstKeyframe(): Promise<Uint8Array> {
    const kept = this.history.keyframeAt(this.history.firstTick);
    if (kept) return kept;
    const battle = await battleAt(this.#origin, { ...this.#options, threads: 1 });
    try {
      return battle.snapshot({ queue: false });
    } finally {
      battle.dispose();
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    this.battle.dispose();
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
      if (this.history.rules !== RULES_VERSION || this.#hasStrayed) return;
      refuse(`the command at tick ${this.battle.tick} cannot be carried out: ${error.message}`);
    }
  }
}
