import { history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { keymap } from "@codemirror/view";
import { handToBuiltInRules } from "enfilade/browser";
import { button, element, isRunKey, note, primary, row } from "../dom.js";
import { download } from "../download.js";
import { Editor, marksOf } from "../editor/editor.js";
import { Form, property } from "../form.js";
import { formatCount } from "../format.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { Keeper } from "../work/keeper.js";
import type { Shelved } from "../work/shelf.js";
import { policyShelf } from "./policy-shelf.js";

const STARTER = `// Face the nearest enemy, and keep a distance from it.
import { atan2, sin } from "enfilade";

export default {
  params: { keepAway: 22 },
  observe: { enemies: 1 },
  every: 6,
  decide({ count, obs: { self, enemies }, orders, params }) {
    for (let i = 0; i < count; i++) {
      orders.autoGun[i] = 1;
      orders.autoDrive[i] = enemies.present[i] ? 0 : 1;
      const bearing = atan2(enemies.dy[i], enemies.dx[i]);
      orders.turn[i] = 3 * sin(bearing - self.heading[i]);
      orders.throttle[i] = enemies.distance[i] - params.keepAway;
    }
  },
};
`;

/** The policy in the editor, and the way to the others on the shelf. Each is kept from its first key press. */
function libraryForm(viewer: Viewer, editor: Editor) {
  const form = new Form();
  let kept: Shelved[] = [];
  let keeper = new Keeper(policyShelf, "my policy");

  function show(item?: Shelved & { text: string }): void {
    keeper = item ? policyShelf.keeperOf(item) : new Keeper(policyShelf, "my policy");
    editor.open(item?.text ?? STARTER);
    editor.mark([]);
    form.refresh();
  }
  const keep = () => keeper.save({ text: editor.text });
  const relist = async () => {
    const items = await policyShelf.list();
    kept = items;
    form.refresh();
    return items;
  };
  const open = (id: string) => viewer.attempt(relist().then((items) => show(items.find((item) => item.id === id))));
  async function discard(): Promise<void> {
    if (!confirm(`Delete "${keeper.name}" from this browser? That cannot be undone.`)) return;
    const { id } = keeper;
    // If another tab has changed it, the user is shown what they would have lost.
    await keeper.remove().finally(async () => {
      const items = await relist();
      show(items.find((item) => item.id === id) ?? items[0]);
    });
  }

  form.choice("Policy", () => [...new Map([keeper, ...kept].map(({ id, name }) => [id, name]))], {
    get: () => keeper.id,
    set: open,
  });
  form.text("Name", {
    get: () => keeper.name,
    set(name) {
      keeper.rename(name);
      keep();
    },
  });
  form.add(
    row(
      button("New", () => show()),
      button("Save as a file", () => download(`${keeper.name}.ts`, editor.text)),
      button("Delete", () => viewer.attempt(discard())),
    ),
  );
  policyShelf.changed.listen(relist);
  policyShelf.received.listen(open);
  return { form, keep, name: () => keeper.name, ready: relist().then(([latest]) => show(latest)) };
}

/** The Script tab. What is in the editor runs only by its button or key, and is in no link or battle's file. */
export async function script(viewer: Viewer): Promise<void> {
  const editor = new Editor({
    label: "Policy source",
    extensions: [javascript({ typescript: true }), history(), keymap.of(historyKeymap)],
    onType: () => library.keep(),
    onRun: swapIn,
  });
  const library = libraryForm(viewer, editor);
  const status = () => viewer.session?.battle.status;
  const wanted = { holder: "", takesTeam: true };
  const holders = () => status()?.policies ?? [];
  const holder = () => holders().find(({ name }) => name === wanted.holder);
  const isTeam = () => status()?.teams.some(({ name }) => name === wanted.holder) ?? false;
  const result = Object.assign(note(), { role: "status", className: "swap-result" });

  async function swapIn(): Promise<void> {
    const { holder: name } = wanted;
    const [file, takesTeam] = [library.name(), wanted.takesTeam && isTeam()];
    result.textContent = "";
    try {
      await viewer.setPolicy(name, { source: editor.text, takesTeam, file });
    } catch (error) {
      return editor.mark(marksOf(error, file));
    }
    if (status()?.fault) return;
    editor.mark([]);
    const isObeyed = takesTeam ? status()?.teams.some((team) => team.name === name && team.alive > 0) : holder()?.units;
    const isWeapon = viewer.session?.battle.scene.weapons.some((weapon) => weapon.name === name);
    const remedy = isTeam() && !takesTeam ? 'Tick "for all of its tanks", or give' : "Give";
    result.textContent =
      isObeyed || isWeapon
        ? `Swapped in for ${name} at tick ${formatCount(status()?.tick ?? 0)}.`
        : `No living tank obeys ${name}. ${remedy} an army the behaviour "policy".`;
    form.refresh();
  }

  /** What was swapped in goes first. A fielded network is in the battle's text, and leaves its units to the built-in rules. */
  async function takeOut(): Promise<void> {
    const { [wanted.holder]: swappedIn, ...policies } = viewer.ownSession?.policies ?? {};
    const draft = viewer.draft.value;
    if (swappedIn || !draft || !viewer.ownSession?.scenario?.networks?.[wanted.holder])
      return viewer.reopen({ policies });
    const scenario = draft.read();
    handToBuiltInRules(scenario, wanted.holder);
    if (Object.keys(scenario.networks ?? {}).length === 0) delete scenario.networks;
    draft.adopt(scenario);
    await viewer.reopen({ ...draft.choice(), policies });
  }

  const form = new Form();
  form.choice(
    "For",
    () => holders().map(({ name }) => name),
    property(wanted, "holder", () => form.refresh()),
  );
  form.check("for all of its tanks", { ...property(wanted, "takesTeam"), enabled: isTeam });
  const without = button("Restart without it", () => viewer.attempt(takeOut()));
  form.add(row(primary(button("Swap in", swapIn, "Ctrl+Enter")), without), undefined, () => {
    without.hidden = !holder()?.isGiven;
  });
  form.add(result);
  form.element.classList.add("inline");
  library.form.element.classList.add("inline");

  /** One that is needed comes first. Where the scenario has chosen who obeys, that stands. */
  const chooseHolder = () => {
    const needed = holders().find(({ units, isGiven }) => units > 0 && !isGiven);
    wanted.holder = (needed ?? holder() ?? holders()[0])?.name ?? "";
    if (needed) wanted.takesTeam = false;
    result.textContent = "";
    form.refresh();
  };
  let marked = "";
  const markFault = () => {
    const fault = status()?.fault;
    if (fault && fault.message !== marked) {
      const isHere = viewer.session?.policies[fault.policy]?.source === editor.text;
      result.textContent = "";
      editor.mark([{ message: fault.message, line: isHere ? fault.line : undefined }]);
    }
    marked = fault?.message ?? "";
  };
  viewer.opened.listen(chooseHolder);
  viewer.statusChanged.listen(markFault);
  viewer.failed.listen(() => result.replaceChildren());

  await library.ready;
  const body = element(
    "div",
    { className: "text-view" },
    library.form.element,
    editor.element,
    editor.problems,
    form.element,
  );
  addEventListener("keydown", (event) => {
    if (viewer.mode.value === "script" && isRunKey(event) && !event.defaultPrevented) swapIn();
  });
  sidePanel(["script"], "", body).classList.add("fills", "wide");
  chooseHolder();
  markFault();
}
