import type { BattleStatus } from "enfilade/browser";
import { addCard } from "../cards.js";
import { button, element } from "../dom.js";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";

function faultText({ fault }: BattleStatus, { policies }: Session): string {
  if (!fault) return "";
  const line = fault.line && policies[fault.policy]?.source.split("\n")[fault.line - 1];
  return line ? `${fault.message}\n${fault.line} | ${line.trim()}` : fault.message;
}

/** In the past, units follow the orders that were recorded. */
function missingText({ policies, tick, timeline, outcome }: BattleStatus): string {
  const missing = policies.filter(({ units, isGiven }) => units > 0 && !isGiven);
  if (missing.length === 0 || tick < timeline.lastTick || outcome) return "";
  const names = missing.map(({ name }) => `"${name}"`).join(" and ");
  const subject = missing.length > 1 ? `The policies ${names} are` : `The policy ${names} is`;
  return `${subject} missing, so the units under it get no new orders. Write it in Script, drop a network here, or use enfilade view --policy NAME=FILE.`;
}

/** Says why a battle has paused at a policy's fault, and why units that need a policy are doing nothing. */
export function policyNotices(viewer: Viewer): void {
  const openScript = () => {
    viewer.mode.value = "script";
  };
  const kinds = [
    { className: "policy-fault", textOf: faultText },
    { className: "policy-missing", textOf: missingText },
  ];
  for (const { className, textOf } of kinds) {
    const text = element("span", { className: "problem", role: "alert" });
    const toScript = button("Script", openScript);
    const card = addCard(className, text, toScript);
    let told = "";
    viewer.opened.listen(() => {
      told = "";
      card.hidden = true;
    });
    viewer.mode.listen((mode) => {
      toScript.hidden = mode === "script";
    });
    viewer.statusChanged.listen((status) => {
      const message = viewer.session ? textOf(status, viewer.session) : "";
      if (message === told) return;
      text.textContent = told = message;
      card.hidden = !message;
    });
  }
}
