import { addCard } from "../cards.js";
import { element } from "../dom.js";
import { formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";
import type { Choice, PolicyChoice } from "../work/choice.js";

/** What `enfilade view --policy` sends at first, and again on each save. */
interface Served {
  /** The `scenario` or `file` in the address of the battle that they are for. */
  battle: string;
  policies: Record<string, PolicyChoice>;
  /** Why the file that was just saved could not be read. */
  problem?: string;
}

/**
 * Runs the policy files that the user gave to `enfilade view`. That server says so in the page itself: nothing in an
 * address can, so no link can make a page fetch code.
 */
export function servedPolicies(viewer: Viewer): void {
  const address = document.querySelector<HTMLMetaElement>("meta[name=enfilade-policies]")?.content;
  if (!address) return;
  const text = element("span", { role: "status" });
  const card = addCard("served", text);
  const stream = new EventSource(address);
  let served: Served | undefined;
  /** An edited copy of the battle still has them. */
  const drafts = new WeakSet<object>();

  function isFor({ draft, path }: Choice): boolean {
    const origin = draft?.origin;
    if (origin && "scenario" in origin && origin.scenario === served?.battle) drafts.add(draft);
    return draft ? drafts.has(draft) : path !== undefined && path === served?.battle;
  }

  async function swapIn(name: string, policy: PolicyChoice): Promise<void> {
    card.hidden = true;
    await viewer.setPolicy(name, policy);
    text.textContent = `Swapped in ${policy.file} at tick ${formatCount(viewer.session?.battle.status.tick ?? 0)}.`;
    card.hidden = false;
  }

  viewer.opened.listen(() => {
    card.hidden = true;
  });
  stream.addEventListener("message", ({ data }) => {
    const before = served;
    served = JSON.parse(data) as Served;
    if (served.problem) return viewer.failed.emit(served.problem);
    viewer.mended.emit();
    if (!viewer.session || !isFor(viewer.session.choice)) return;
    for (const [name, policy] of Object.entries(served.policies)) {
      if (policy.source !== before?.policies[name]?.source) viewer.attempt(swapIn(name, policy));
    }
  });
  const firstWord = new Promise((resolve) => {
    for (const type of ["message", "error"]) stream.addEventListener(type, resolve);
  });
  viewer.standingPolicies = async (choice) => {
    await firstWord;
    return (isFor(choice) && served?.policies) || {};
  };
}
