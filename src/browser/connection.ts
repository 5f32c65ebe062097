/** The page's line to a battle's worker. If a policy hangs that worker, another takes the battle over. */
import { type Remote, wrap } from "comlink";
import { InputError } from "../input/index.js";
import { type Call, hungPolicyMessage, relayedHeartbeat, startWatchdog } from "../user-code/watchdog.js";
import { type Journal, updated } from "./journal.js";
import type { PolicyFault, Report, Update, Wish } from "./messages.js";
import { retire } from "./retire.js";
import type { Runner } from "./runner.js";
import type { WorkerSide } from "./worker.js";
import BattleWorker from "./worker.js?worker&inline";

/** The longest that a policy may take over one call. */
const POLICY_SECONDS = 5;

interface Listeners {
  onUpdate(update: Update): void;
  onProgress(share: number, what: string): void;
  onDeath(error: Error): void;
  takeOver(runner: Remote<Runner>, journal: Journal, fault: PolicyFault): Promise<void>;
}

/** What a request may have had to do with a hang. Any other is simply put to the next worker. */
interface Purpose {
  /** The name of the policy that it loads. */
  loads?: string;
  runsTicks?: boolean;
}

interface Request extends Purpose {
  ask(runner: Remote<Runner>): Promise<unknown>;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

export class Connection {
  readonly #listeners: Listeners;
  #line: { worker: Worker; runner: Remote<Runner>; endWatch?: () => void };
  /** Those that await an answer, which a worker that has gone will never give. */
  readonly #requests = new Set<Request>();
  #journal: Journal | null = null;
  #isTakingOver = false;
  #ended: Error | null = null;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
    this.#line = this.#dial();
  }

  call<Answer>(ask: (runner: Remote<Runner>) => Promise<Answer>, purpose: Purpose = {}): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const request: Request = { ...purpose, ask, resolve, reject };
      this.#requests.add(request);
      if (!this.#isTakingOver) this.#send(request);
    });
  }

  /** It needs no answer, and so costs half the messages of a call. */
  wish(wish: Wish): void {
    if (!this.#ended && !this.#isTakingOver) this.#line.worker.postMessage({ wish }, wish.spare);
  }

  end(reason: Error): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.#line.endWatch?.();
    for (const { reject } of this.#requests) reject(reason);
    retire(this.#line.worker, this.#line.runner.close());
  }

  #dial() {
    const worker: Worker = new BattleWorker({ name: "enfilade" });
    const heartbeat = relayedHeartbeat();
    const onHang = (call: Call) => this.#replaceWorker(call).catch((error: Error) => this.#fail(error.message));
    worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      if (this.#ended || worker !== this.#line.worker) return;
      if ("update" in data) this.#listeners.onUpdate(data.update);
      else if ("progress" in data) this.#listeners.onProgress(...data.progress);
      else if ("failure" in data) this.#fail(data.failure);
      else if ("policyCall" in data) {
        if (data.journal) this.#journal = updated(this.#journal, data.journal);
        heartbeat.announce(data.policyCall);
        this.#line.endWatch ??= startWatchdog(heartbeat, () => POLICY_SECONDS, onHang);
      }
    });
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#fail(event.message || "its worker could not start");
    });
    return { worker, runner: wrap<WorkerSide>(worker).runner };
  }

  #send(request: Request): void {
    const { ask, resolve, reject } = request;
    ask(this.#line.runner)
      .then(resolve, reject)
      .finally(() => this.#requests.delete(request));
  }

  async #replaceWorker(hung: Call): Promise<void> {
    const journal = this.#journal as Journal;
    const message = hungPolicyMessage(hung, POLICY_SECONDS);
    const asked = [...this.#requests];
    const wasLoading = hung.tick === null;
    const culprit = wasLoading && !this.#isTakingOver ? asked.find(({ loads }) => loads === hung.name) : undefined;
    // One that loaded before has now hung as it was loaded again.
    if (wasLoading && !culprit) journal.policies.delete(hung.name);
    if (culprit) culprit.ask = () => Promise.reject(new InputError([{ path: [], message }]));
    // As after a throw, ticks that were asked for end at the fault.
    for (const request of asked) if (request.runsTicks) request.ask = async () => {};

    this.#line.worker.terminate();
    this.#line = this.#dial();
    this.#isTakingOver = true;
    await this.#listeners.takeOver(this.#line.runner, journal, { policy: hung.name, message });
    this.#isTakingOver = false;
    if (!this.#ended) for (const request of this.#requests) this.#send(request);
  }

  #fail(reason: string): void {
    if (this.#ended) return;
    const error = new Error(`The battle has stopped: ${reason}`);
    this.end(error);
    this.#listeners.onDeath(error);
  }
}
