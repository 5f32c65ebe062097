import { InputError, type Scenario, scaleScenario } from "enfilade/browser";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";
import { withNetwork } from "./armies.js";
import type { Home } from "./network-shelf.js";

const REST_MILLISECONDS = 1200;

/** The fight on screen has one thread, beside those that train. */
const MOST_TANKS = 600;

function smallCopy(scenario: Scenario): Scenario {
  const tanks = scenario.teams.flatMap(({ groups = [] }) => groups).reduce((sum, { count = 0 }) => sum + count, 0);
  try {
    return tanks > MOST_TANKS ? scaleScenario(scenario, MOST_TANKS) : scenario;
  } catch (error) {
    if (error instanceof InputError) return scenario;
    throw error;
  }
}

/** Has the latest network fight on screen, one seed after another, while the Train tab is open. The user's battle waits. */
export class Exhibition {
  readonly #viewer: Viewer;
  #bill: (Home & { source: string }) | null = null;
  #seed = 0;
  #shown: Session | null = null;
  #rest: ReturnType<typeof setTimeout> | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.mode.listen((mode) => (mode === "train" ? this.#fightAnother() : this.#leave()));
    // The user has asked for another battle.
    viewer.loading.listen((choice) => choice && !choice.isGuest && this.end());
    viewer.opened.listen((session) => {
      this.#stopResting();
      if (session.choice.guestName) this.#shown = session;
    });
    viewer.statusChanged.listen(({ outcome }) => {
      if (outcome && viewer.session === this.#shown)
        this.#rest ??= setTimeout(() => this.#fightAnother(), REST_MILLISECONDS);
    });
  }

  begin(home: Home, source: string): void {
    this.#bill = { ...home, scenario: smallCopy(home.scenario), source };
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
    const { name, scenario, policies, source } = this.#bill;
    const choice = {
      source: { ...withNetwork(scenario, policies, source), seed: ++this.#seed },
      isGuest: true,
      guestName: `${name}, in training`,
      threads: 1,
    };
    this.#viewer.attempt(this.#viewer.open(choice));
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
