/** The host's side of assembly/decisions.ts: it names each squad's decider, and decides where that is JavaScript. */
import { limits, parseWith, refuseAt, unknownName } from "../../input/index.js";
import type { DebugShape } from "../frame-types.js";
import { enums } from "../layout/enums.js";
import { NetworkTables } from "../layout/networks.js";
import { ObservationBatch } from "../layout/policies.js";
import { isNetwork, type Network, networkFor } from "../networks/api.js";
import { checkNetwork } from "../networks/check.js";
import { readNetworkAt } from "../networks/file.js";
import { type Installed, installNetwork } from "../networks/install.js";
import { memoryOf } from "../networks/wiring.js";
import type { OrderBook } from "../orders.js";
import type { Policy, PolicyStatus, Transcript } from "../policies/api.js";
import { type Batch, declare, declareSpec } from "../policies/batch.js";
import { observeSchema, policySchema } from "../policies/check.js";
import { PolicyError } from "../policies/error.js";
import { changeGoals } from "../policies/goals.js";
import { everyAt } from "../policies/spec.js";
import { isInUse, type Squad, squadsOf } from "../policies/squads.js";
import type { World } from "../world.js";
import { outputsOf } from "./mirror.js";
import { Script } from "./script.js";
import { type Dictation, dictate, readTranscript, transcribe } from "./transcript.js";

const BLIND = observeSchema.parse({});

/** Who decides for a squad. */
interface Decider {
  /** One of `enums.Decider`. */
  kind: number;
  every: number;
  batch: Batch;
  /** For JavaScript. */
  script?: Script;
  network?: { data: Network; installed: Installed };
}

export class PolicyRunner {
  #squads: Squad[] = [];
  /** By squad. */
  readonly #deciders = new Map<number, Decider>();
  /** By squad: the recorded decisions that stand in for this tick's. */
  readonly #dictations = new Map<number, Dictation>();
  /** By squad: room that outlasts its deciders. */
  readonly #rooms = new Map<number, { batch: Batch; installed?: Installed }>();
  #dictatedBatch: Batch | undefined;
  /** The commander's, for the goals that policies give. */
  orderBook: OrderBook | undefined;

  constructor(
    private world: World,
    private readonly holdsOrders: boolean,
  ) {
    this.startAnew(world);
  }

  /** Leaves only the networks that the world's setup names as deciders, and keeps the room that others had. */
  startAnew(world: World): void {
    this.#squads = squadsOf(world.setup);
    this.#deciders.clear();
    this.install(world);
    for (const { name, bytes } of world.setup.networks)
      this.set(name, readNetworkAt(bytes, ["networks", name, "file"]));
  }

  /** Writes the table of deciders, also into the same memory once it has been emptied for another battle. */
  install(world: World): void {
    this.world = world;
    const { policies } = this.world.state;
    policies.deciders.resize(this.#squads.length);
    policies.deciders.weapon.set(this.#squads.map(({ weapon }) => weapon));
    policies.deciders.team.set(this.#squads.map(({ team }) => team));
    for (const [squad, decider] of this.#deciders) this.#appoint(squad, decider);
  }

  get status(): PolicyStatus[] {
    const { kernel, state } = this.world;
    kernel.countUnits(state.address);
    const { units } = state.policies.deciders;
    return this.#squads.map(({ name, number }) => ({
      name,
      units: units[number] as number,
      isGiven: this.#deciders.has(number),
    }));
  }

  /** What the policies have drawn in their latest decisions. */
  get shapes(): DebugShape[] {
    const { tick } = this.world.state;
    return [...this.#deciders.values()].flatMap(({ script }) =>
      script && tick <= script.sketch.until ? script.sketch.shapes : [],
    );
  }

  /** The first tick from `tick` on at which a decision comes from outside the battle. */
  dueFrom(tick: number): number {
    let due = Number.POSITIVE_INFINITY;
    for (const { kind, every } of this.#deciders.values()) {
      if (kind === enums.Decider.host || kind === enums.Decider.agents)
        due = Math.min(due, Math.ceil(tick / every) * every);
    }
    return due;
  }

  /** A policy's only way to act is its orders: nothing else would be recorded, or happen at a fixed tick. */
  refuseFromPolicy(what: string): void {
    for (const { script } of this.#deciders.values()) {
      if (script?.isDeciding) throw new Error(`A policy cannot ${what} the battle that it is deciding for`);
    }
  }

  set(name: string, given: Policy | Network): void {
    const squad = this.#squadNamed(name);
    const { number } = squad;
    if (isNetwork(given)) {
      this.#setNetwork(number, networkFor(checkNetwork(given, ["policies", name]), name));
      return;
    }
    const checked = parseWith(policySchema, given, ["policies", name]);
    const { batch } = this.#roomOf(number);
    declare(batch, checked.observe, checked.memory);
    const script = new Script(squad, checked, given, batch);
    this.#appoint(number, { kind: enums.Decider.host, every: checked.every, batch, script });
  }

  /** By name, the policies that are networks. */
  get networks(): Map<string, Network> {
    const entries = this.#squads.flatMap(({ name, number }) => {
      const network = this.#deciders.get(number)?.network;
      return network ? [[name, network.data] as const] : [];
    });
    return new Map(entries);
  }

  /** If a network decides for that squad, nothing does any more. */
  dropNetwork(name: string): void {
    const { number } = this.#squadNamed(name);
    if (!this.#deciders.get(number)?.network) return;
    this.#deciders.delete(number);
    this.world.state.policies.deciders.kind[number] = enums.Decider.none;
  }

  /** Hands a squad to the agents of a learning environment. */
  setAgents(name: string, every: number, batch: Batch): void {
    this.#appoint(this.#squadNamed(name).number, { kind: enums.Decider.agents, every, batch });
  }

  get hasScripts(): boolean {
    return [...this.#deciders.values()].some(({ script }) => script);
  }

  /** Refuses to go on without that policy. */
  require(name: string): void {
    if (this.holdsOrders || this.#deciders.has(this.#squadNamed(name).number)) return;
    const message = `the policy ${JSON.stringify(name)} is needed but was not given, as with --policy ${name}=FILE`;
    refuseAt([], message);
  }

  requireAll(): void {
    for (const squad of this.#squads) if (isInUse(this.world, squad)) this.require(squad.name);
  }

  /** Checks a recorded decision, in a battle that will have that many tanks, and changes nothing. */
  check(transcript: Transcript, tanks: number): Dictation {
    const squad = this.#squads[transcript.squad];
    if (!squad) refuseAt(["squad"], `there is no squad ${transcript.squad}; the battle has ${this.#squads.length}`);
    const most = squad.weapon < 0 ? tanks : this.world.state.missiles.count;
    if (transcript.count > most) refuseAt(["count"], `the battle has ${most} such units, not ${transcript.count}`);
    return readTranscript(transcript, squad.weapon >= 0);
  }

  /** Has a recorded decision stand in for its squad's in the coming tick. */
  replay(dictation: Dictation): void {
    this.#dictations.set(dictation.squad, dictation);
    this.world.state.policies.deciders.isDictated[dictation.squad] = 1;
  }

  /** Runs the coming tick's decisions. It tells `note` of those that only a transcript could repeat. */
  decide(note?: (transcript: Transcript) => void): void {
    const { kernel, state } = this.world;
    for (let number = kernel.askPolicies(state.address); number >= 0; number = kernel.askPolicies(state.address)) {
      const dictation = this.#dictations.get(number);
      if (dictation) this.#repeat(dictation);
      else this.#decideFor(this.#squads[number] as Squad, this.#deciders.get(number) as Decider, note);
    }
    // Those of squads that had decided before a failure are void.
    for (const squad of this.#dictations.keys()) state.policies.deciders.isDictated[squad] = 0;
    this.#dictations.clear();
  }

  get hasDictations(): boolean {
    return this.#dictations.size > 0;
  }

  #roomOf(squad: number): { batch: Batch; installed?: Installed } {
    const room = this.#rooms.get(squad) ?? { batch: this.world.store.create(ObservationBatch) };
    this.#rooms.set(squad, room);
    return room;
  }

  #setNetwork(squad: number, data: Network): void {
    if (this.networks.size >= limits.networks && !this.#deciders.get(squad)?.network) {
      refuseAt(["policies"], `a battle can have at most ${limits.networks} networks`);
    }
    const room = this.#roomOf(squad);
    room.installed ??= this.world.store.create(NetworkTables);
    const { batch, installed } = room;
    declareSpec(batch, data, memoryOf(data));
    installNetwork(installed, data, this.world.threads);
    const every = everyAt(data, this.world.setup.tickRate);
    this.#appoint(squad, { kind: enums.Decider.network, every, batch, network: { data, installed } });
  }

  #appoint(squad: number, decider: Decider): void {
    const { policies } = this.world.state;
    this.#deciders.set(squad, decider);
    policies.anyDecider = 1;
    policies.deciders.kind[squad] = decider.kind;
    policies.deciders.every[squad] = decider.every;
    policies.deciders.batch[squad] = decider.batch.address;
    policies.deciders.network[squad] = decider.network?.installed.address ?? 0;
  }

  #squadNamed(name: string): Squad {
    const squad = this.#squads.find((squad) => squad.name === name);
    if (squad) return squad;
    const names = this.#squads.map((squad) => squad.name);
    refuseAt(["policies", name], unknownName("policy", name, names));
  }

  /** In a battle that has gone another way the squad is not the recorded one, and keeps its orders. */
  #repeat(dictation: Dictation): void {
    const { kernel, state, store } = this.world;
    this.#dictatedBatch ??= store.create(ObservationBatch);
    const batch = this.#dictatedBatch;
    declare(batch, BLIND, dictation.memory, dictation.radio);
    if (kernel.beginDictation(state.address, batch.address, dictation.squad) === dictation.count) {
      dictate(this.world, dictation, batch);
      if (kernel.findUnsound(batch.address) === 0) this.#giveOrders(batch);
    }
    kernel.skipDecision(state.address, dictation.squad);
  }

  #decideFor({ name }: Squad, { batch, script }: Decider, note?: (transcript: Transcript) => void): void {
    const { kernel, state } = this.world;
    script?.ask(this.world);
    const unsound = kernel.findUnsound(batch.address) >>> 0;
    if (unsound !== 0) throw new PolicyError(name, state.tick, faultAt(batch, unsound));
    note?.(transcribe(this.world, batch));
    this.#giveOrders(batch);
  }

  #giveOrders(batch: Batch): void {
    changeGoals(this.world, this.orderBook as OrderBook, batch, this.#squads[batch.squad]?.name as string);
    this.world.kernel.endDecision(this.world.state.address, batch.address);
  }
}

/** Says which number of a batch's orders or memory is at that address. */
function faultAt(batch: Batch, address: number): string {
  const isAround = ({ byteOffset, byteLength }: ArrayBufferView) =>
    address >= byteOffset && address < byteOffset + byteLength;
  const [name, values] = Object.entries(outputsOf(batch)).find(([, column]) => isAround(column)) as [
    string,
    Float32Array,
  ];
  const index = (address - values.byteOffset) / values.BYTES_PER_ELEMENT;
  const unit = `${batch.ofMissiles ? "missile" : "tank"} ${batch.id[Math.floor((index * batch.count) / values.length)]}`;
  return `it gave ${values[index]} in ${name === "memory" ? name : `orders.${name}`} for ${unit}`;
}
