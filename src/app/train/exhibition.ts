import type { Scenario } from "enfilade/browser";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";

const REST_MILLISECONDS = 1200;

/** A copy in which that network decides for those policies. */
export function withNetwork(scenario: Scenario, policies: string[], file: string): Scenario {
  const given = Object.fromEntries(policies.map((name) => [name, { file }]));
  return { ...structuredClone(scenario), networks: { ...scenario.networks, ...given } };
}

/** Has the latest network fight on screen, one seed after another, while the Train tab is open. The user's battle waits. */
export class Exhibition {
  readonly #viewer: Viewer;
  #bill: { scenario: Scenario; policies: string[]; source: string } | null = null;
  #seed = 0;
  #shown: Session | null = null;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.mode.listen((mode) => (mode === "train" ? this.#fightAnother() : this.#leave()));
    // The user has asked for another battle.
    viewer.loading.listen((choice) => choice && !choice.isGuest && this.end());
    viewer.statusChanged.listen(({ outcome }) => {
      if (outcome && viewer.session === this.#shown)
        this.#rest ??= setTimeout(() => this.#fightAnother(), REST_MILLISECONDS);
    });
  }

  begin(scenario: Scenario, policies: string[], source: string): void {
    this.#bill = { scenario, policies, source };
    this.#fightAnother();
  }

  /** It takes over in the fight that is on. */
  update(source: string): void {
    if (!this.#bill) return;
    this.#bill.source = source;
    const battle = this.#shown?.battle;
    if (battle?.status.paused !== false || battle.status.tick < battle.status.timeline.lastTick) return;
    for (const name of this.#bill.policies) this.#viewer.attempt(battle.setPolicy(name, source));
  }

  end(): void {
    this.#bill = null;
    this.#leave();
  }

  #fightAnother(): void {
    this.#stopResting();
    if (!this.#bill || this.#viewer.mode.value !== "train") return;
    const { scenario, policies, source } = this.#bill;
    const choice = {
      source: { ...withNetwork(scenario, policies, source), seed: ++this.#seed },
      isGuest: true,
      threads: 1,
    };
    const noteShown = () => {
      this.#shown = this.#viewer.session?.choice === choice ? this.#viewer.session : this.#shown;
    };
    this.#viewer.attempt(this.#viewer.open(choice).then(noteShown));
  }

  #stopResting(): void {
    clearTimeout(this.#rest);
    this.#rest = undefined;
    this.#shown = null;
  }

  #leave(): void {
    this.#stopResting();
    this.#viewer.comeBack();
  }
}
