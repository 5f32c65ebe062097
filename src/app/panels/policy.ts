import type { Scenario } from "enfilade/browser";
import { element } from "../dom.js";
import { describeError } from "../format.js";
import { addSheet } from "../sheet.js";
import type { Viewer } from "../viewer.js";

const STARTER = `// Face the nearest enemy, and keep a distance from it.
export default {
  params: { keepAway: 22 },
  observe: { enemies: 1 },
  every: 6,
  decide({ count, obs: { self, enemies }, orders, params }) {
    for (let i = 0; i < count; i++) {
      orders.autoGun[i] = 1;
      orders.autoDrive[i] = enemies.present[i] ? 0 : 1;
      const bearing = Math.atan2(enemies.dy[i], enemies.dx[i]);
      orders.turn[i] = 3 * Math.sin(bearing - self.heading[i]);
      orders.throttle[i] = enemies.distance[i] - params.keepAway;
    }
  },
};
`;

/** The names that a scenario gives to policies, besides its teams'. */
function namesIn({ teams, weapons = {} }: Scenario): string[] {
  const ofGroups = teams.flatMap(({ groups = [] }) => groups.flatMap(({ policy }) => policy ?? []));
  return [...ofGroups, ...Object.keys(weapons).filter((name) => weapons[name]?.guidance === "policy")];
}

/** A policy as text. It is run only by the button or its key, and is in no link, file or storage. */
export function policy(viewer: Viewer): void {
  const text = element("textarea", { spellcheck: false, ariaLabel: "Policy source", value: STARTER });
  const note = element("div", { className: "problems", role: "log" });
  const holder = element("select", { className: "control", ariaLabel: "Whose policy" });
  const takesTeam = element("input", { type: "checkbox", checked: true });

  const isTeam = () => viewer.session?.battle.status.teams.some(({ name }) => name === holder.value) ?? false;

  async function swapIn(): Promise<void> {
    const battle = viewer.session?.battle;
    if (!battle) return;
    try {
      await battle.setPolicy(holder.value, text.value, { takesTeam: takesTeam.checked && isTeam() });
      note.replaceChildren(`Swapped in for ${holder.value} at tick ${battle.status.tick}.`);
    } catch (error) {
      note.replaceChildren(element("span", { className: "problem" }, describeError(error)));
    }
  }

  addSheet({
    name: "Policy",
    title: "Write a policy, and swap it into the running battle",
    text,
    messages: note,
    action: { label: "Swap in", run: swapIn },
    options: [holder, element("label", { className: "row" }, takesTeam, "for all of its tanks")],
  });

  const offerTeam = () => {
    takesTeam.disabled = !isTeam();
  };
  holder.addEventListener("change", offerTeam);
  viewer.opened.listen(({ battle, scenario }) => {
    const chosen = holder.value;
    const names = new Set([...battle.status.teams.map(({ name }) => name), ...(scenario ? namesIn(scenario) : [])]);
    holder.replaceChildren(
      ...[...names].map((value) => element("option", { value, selected: value === chosen }, value)),
    );
    offerTeam();
    note.replaceChildren();
  });
}
