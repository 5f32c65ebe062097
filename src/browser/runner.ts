import type { Battle, Command } from "../engine/api.js";
import { eventsInPlace } from "../engine/battle.js";
import { PolicyError } from "../engine/index.js";
import { isNetwork } from "../engine/networks/api.js";
import type { TimedCommands } from "../recording/link.js";
import { FrameFeed } from "./frame-feed.js";
import type { Journal } from "./journal.js";
import type {
  BattleSource,
  BattleStatus,
  News,
  PolicyFault,
  PolicyOptions,
  Report,
  StartOptions,
  Wish,
} from "./messages.js";
import { originOf } from "./origin.js";
import { Pacer } from "./pacer.js";
import { PolicySources } from "./policy-sources.js";
import { type SavedKind, savableKinds, saveAs } from "./saving.js";
import type { Strengths } from "./strengths.js";
import type { SwarmChoice, SwarmCourse } from "./swarm-log.js";
import { TickCosts } from "./tick-costs.js";
import { Timeline } from "./timeline.js";

/** While nobody reads frames, the status alone is sent this often. */
const STATUS_MILLISECONDS = 200;
/** A seek stops this often to tell how far it is, and to hear of a newer one. */
const SEEK_SLICE_MILLISECONDS = 50;

/** Gives all tanks of the named team to its policy. */
function orderToObey({ teams, tanks }: Battle, name: string): Command {
  const team = teams.findIndex((team) => team.name === name);
  const teamOf = tanks.team;
  return { type: "order", tanks: [...teamOf.keys()].filter((id) => teamOf[id] === team), behavior: "policy" };
}

const hearMessages = () => new Promise((resolve) => setTimeout(resolve));

/** The worker's side of a live battle: it moves a timeline as the page asks, and reports where that stands. */
export class Runner {
  readonly #send: (report: Report) => void;
  readonly #frames = new FrameFeed();
  readonly #costs = new TickCosts();
  readonly #pacer = new Pacer({
    tick: () => this.#tick(),
    rest: () => performance.now() - this.#reportedAt > STATUS_MILLISECONDS && this.#report(),
    fail: (error) => this.#fail(error),
  });
  #opened: Timeline | null = null;
  #options: StartOptions = {};
  #speed = 1;
  #reportedAt = 0;
  #seek: { tick: number; done: Promise<void> } | null = null;
  /** Whether the battle runs on once the seek is done. */
  #resumesAfterSeek = false;
  readonly #policies = new PolicySources(
    (report) => this.#send(report),
    () => ({ ...this.#timeline.takeChanges(), tick: this.#seek?.tick ?? this.#timeline.battle.tick }),
  );
  #fault: PolicyFault | null = null;
  /** The latest tick that has been on show. */
  #furthest = 0;

  constructor(send: (report: Report) => void) {
    this.#send = send;
  }

  get #timeline(): Timeline {
    if (!this.#opened) throw new Error("The battle is not open.");
    return this.#opened;
  }

  /** Gives the number of threads. */
  async open(source: BattleSource, options: StartOptions): Promise<number> {
    const { battle } = await this.#openTimeline(source, options);
    this.#send({ progress: [2 / 3, "Packing the first frame"] });
    const news = this.#frames.packStill(battle);
    if (!options.paused && options.until !== battle.tick && !battle.outcome) this.#run();
    this.#report(news);
    return battle.threads;
  }

  /** Takes up the battle of a worker that a policy has hung, and pauses where that was. */
  async takeOver(source: BattleSource, options: StartOptions, journal: Journal, fault: PolicyFault): Promise<void> {
    const timeline = await this.#openTimeline(source, options);
    timeline.resume(journal);
    this.#furthest = journal.lastTick;
    this.#fault = fault;
    await this.seek(journal.tick);
    for await (const [name, policy] of this.#policies.resume(journal)) timeline.setPolicy(name, policy, false);
    this.#report();
  }

  async #openTimeline(source: BattleSource, options: StartOptions): Promise<Timeline> {
    const { threads, speed = 1 } = options;
    const profile = options.profile === true ? "phases" : options.profile;
    const origin = originOf(source);
    this.#send({
      progress: [1 / 3, "scenario" in origin ? "Making the map and placing the tanks" : "Unpacking the battle"],
    });
    this.#opened = await Timeline.open(origin, { threads, profile, events: true, holdOrders: true }, options);
    this.#options = options;
    this.#speed = speed;
    return this.#opened;
  }

  async pause(): Promise<void> {
    this.#pacer.stop();
    if (this.#seek) await this.seek(this.#timeline.battle.tick);
    else this.#reportWithFrame();
  }

  resume(): void {
    if (this.#seek) this.#resumesAfterSeek = true;
    else this.#run();
    this.#report();
  }

  async step(ticks: number): Promise<void> {
    await this.#seek?.done;
    this.#pacer.stop();
    for (let done = 0; done < ticks; done++) {
      const isDone = this.#advance();
      if (this.#timeline.needsCorrecting) await this.seek(this.#timeline.battle.tick);
      if (!isDone) break;
    }
    this.#reportWithFrame();
  }

  setSpeed(speed: number): void {
    this.#speed = speed;
    if (this.#pacer.running) this.resume();
    else this.#report();
  }

  /** A newer seek takes over from one that is under way. */
  seek(wanted: number): Promise<void> {
    const { firstTick, lastTick } = this.#timeline.history;
    const tick = Math.min(Math.max(wanted, firstTick), lastTick);
    this.#pacer.stop();
    this.#resumesAfterSeek = false;
    this.#seek = { tick, done: this.#seek?.done ?? hearMessages().then(() => this.#travel()) };
    return this.#seek.done;
  }

  async fork(): Promise<void> {
    await this.#seek?.done;
    this.#timeline.fork();
    this.#report();
  }

  async command(command: Command): Promise<void> {
    if (this.#seek) await this.#seek.done;
    const forks = this.#timeline.isInThePast;
    this.#timeline.command(command);
    if (forks) this.#report();
  }

  async setPolicy(name: string, source: string, options: PolicyOptions): Promise<void> {
    const { takesTeam, forks = true, file = name } = options;
    const policy = await this.#policies.compile(name, { source, file });
    await this.#seek?.done;
    const timeline = this.#timeline;
    if (isNetwork(policy)) timeline.setNetwork({ type: "network", name, file: source }, forks);
    else timeline.setPolicy(name, policy, forks);
    this.#policies.note(name, policy, { source, file });
    this.#fault = null;
    if (takesTeam) timeline.command(orderToObey(timeline.battle, name));
    this.#report();
  }

  commands(): TimedCommands[] {
    return this.#timeline.commands;
  }

  async strengths(): Promise<Strengths> {
    await this.#seek?.done;
    return this.#timeline.strengths.read(this.#timeline.battle);
  }

  async swarms(choice: SwarmChoice | null): Promise<SwarmCourse> {
    await this.#seek?.done;
    return this.#timeline.swarms.follow(choice, this.#timeline.battle);
  }

  async savableKinds(): Promise<SavedKind[]> {
    await this.#seek?.done;
    return savableKinds(this.#timeline);
  }

  async save(kind: SavedKind, onProgress: (share: number) => void): Promise<Blob> {
    await this.#seek?.done;
    this.#timeline.catchUp();
    return saveAs(kind, this.#timeline, onProgress);
  }

  async inspectTank(id: number, enemy?: number) {
    await this.#seek?.done;
    const { battle } = this.#timeline;
    // A tank may be selected that, at this tick, has yet to be spawned.
    const exists = (tank = -1) => tank >= 0 && tank < battle.tanks.count;
    return exists(id) ? battle.inspectTank(id, exists(enemy) ? enemy : undefined) : null;
  }

  async inspectMissile(id: number) {
    await this.#seek?.done;
    return this.#timeline.battle.inspectMissile(id);
  }

  wish(wish: Wish): void {
    this.#frames.hear(wish);
    if (this.#seek || !this.#opened) return;
    if (this.#pacer.running) this.#offer();
    else this.#send({ update: { news: this.#frames.packStill(this.#opened.battle) } });
  }

  close(): void {
    this.#pacer.stop();
    this.#opened?.dispose();
    this.#opened = null;
  }

  #fail(error: unknown): void {
    this.#send({ failure: error instanceof Error ? error.message : String(error) });
  }

  /** Says whether the tick was done. It is not if a policy fails. */
  #advance(): boolean {
    const { battle } = this.#timeline;
    try {
      this.#costs.add(this.#timeline.advance(), this.#options.profile ? battle.profile.phaseMs : undefined);
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      this.#fault = this.#policies.faultOf(error);
      return false;
    }
    if (this.#seek) return true;
    this.#fault = null;
    this.#frames.addTick(eventsInPlace(battle));
    return true;
  }

  /** A link or recording is first played to its end, even if that is past the outcome. */
  #stopsHere(): boolean {
    const { battle, recordedEnd, isInThePast } = this.#timeline;
    const isOver = battle.outcome?.tick === battle.tick && (!isInThePast || battle.tick <= this.#furthest);
    return isOver || battle.tick === this.#options.until || battle.tick === recordedEnd;
  }

  #tick(): void {
    const timeline = this.#timeline;
    const stops = !this.#advance() || this.#stopsHere();
    const { tick } = timeline.battle;
    if (tick === this.#options.until) this.#options.until = undefined;
    if (timeline.needsCorrecting) {
      this.seek(tick);
      this.#resumesAfterSeek = !stops;
    } else if (stops) {
      this.#pacer.stop();
      this.#reportWithFrame();
    } else this.#offer();
  }

  async #travel(): Promise<void> {
    try {
      const timeline = this.#timeline;
      const remaining = () => (this.#seek?.tick ?? 0) - timeline.battle.tick;
      while (remaining() !== 0 || timeline.needsCorrecting) {
        this.#report();
        if (await timeline.jumpToward(timeline.battle.tick + remaining())) {
          this.#frames.forgetScene();
          this.#costs.restart();
        }
        const sliceEnd = performance.now() + SEEK_SLICE_MILLISECONDS;
        while (remaining() > 0 && performance.now() < sliceEnd) {
          if (!this.#advance()) throw new Error(this.#fault?.message);
        }
        if (remaining() !== 0) await hearMessages();
      }
      this.#seek = null;
      this.#frames.dropEvents();
      if (this.#resumesAfterSeek) this.#run();
      this.#reportWithFrame();
    } catch (error) {
      this.#fail(error);
    }
  }

  #offer(): void {
    const tickMilliseconds = Math.max(this.#pacer.milliseconds, this.#costs.milliseconds);
    const news = this.#frames.packIfDue(this.#timeline.battle, tickMilliseconds);
    if (news) this.#report(news);
  }

  #run(): void {
    this.#pacer.run(this.#frames.tickRate * this.#speed);
  }

  #reportWithFrame(): void {
    this.#report(this.#frames.packStill(this.#timeline.battle));
  }

  #report(news?: News): void {
    const { battle, history, isApproximate } = this.#timeline;
    const paused = !this.#pacer.running && !(this.#seek && this.#resumesAfterSeek);
    const status: BattleStatus = {
      tick: battle.tick,
      paused,
      speed: this.#speed,
      hash: paused && !this.#seek ? battle.hash() : null,
      outcome: battle.outcome,
      teams: battle.teams,
      fault: this.#fault,
      policies: this.#timeline.policies,
      timeline: {
        firstTick: history.firstTick,
        lastTick: history.lastTick,
        seeking: this.#seek?.tick ?? null,
        isApproximate,
      },
      tickMilliseconds: this.#costs.milliseconds,
      phaseMilliseconds: this.#costs.phases,
      bytes: { ...battle.profile.bytes, history: history.bytes },
    };
    this.#furthest = Math.max(this.#furthest, battle.tick);
    this.#reportedAt = performance.now();
    this.#send({ update: { status, news } });
  }
}
