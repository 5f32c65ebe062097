/** The user's networks, and what can be done with one. */
import { linkFragment, loadTask, type Scenario, tasks } from "enfilade/browser";
import { setBehavior, teamName } from "../build/things.js";
import { button, element, note } from "../dom.js";
import { download } from "../download.js";
import { Form, property } from "../form.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { draftOf } from "../work/choice.js";
import type { Shelved } from "../work/shelf.js";
import { type Exhibition, withNetwork } from "./exhibition.js";
import { type KeptNetwork, NETWORK_ENDING, networkShelf } from "./network-shelf.js";

type Item = Shelved & KeptNetwork;

/** Changes the scenario so that the network has the policy of that name. If nobody obeys it yet, all of that team will. */
function enlist(scenario: Scenario, policy: string, file: string): Scenario {
  const fielded = withNetwork(scenario, [policy], file);
  const team = fielded.teams.find((_, index) => teamName(fielded, index) === policy);
  const groups = team?.groups ?? [];
  if (groups.some((group) => group.behavior === "policy" && (group.policy ?? policy) === policy)) return fielded;
  for (const group of groups) delete group.policy;
  for (const group of groups) setBehavior(group, "policy", false, [0, 0]);
  return fielded;
}

/** It goes into the scenario's text, so that it is kept, saved and linked with it. A snapshot has it swapped in. */
async function field(viewer: Viewer, { name, source }: Item, policy: string): Promise<void> {
  const draft = viewer.draft.value;
  const file = name + NETWORK_ENDING;
  if (!draft) {
    const { teams = [], policies = [] } = viewer.session?.battle.status ?? {};
    const isObeyed = policies.some((each) => each.name === policy && each.units > 0);
    return viewer.setPolicy(policy, {
      source,
      file,
      takesTeam: !isObeyed && teams.some((team) => team.name === policy),
    });
  }
  const fielded = enlist(draft.read(), policy, draft.attach(file, source));
  draft.adopt(fielded);
  const { [policy]: _, ...policies } = viewer.ownSession?.policies ?? {};
  await viewer.reopen({ ...draft.choice(), policies });
}

async function onTask({ name, source }: Item, task: string): Promise<Scenario> {
  const policies = tasks.filter(({ name }) => name === task).map(({ policy }) => policy);
  return withNetwork((await loadTask(task)).scenario, policies, `${source}#${name}${NETWORK_ENDING}`);
}

/** A network from elsewhere is taken to be for the task that `chosenTask` gives. */
export function networksPanel(viewer: Viewer, exhibition: Exhibition, chosenTask: () => string): Form {
  const form = new Form();
  let kept: Item[] = [];
  const wanted = { id: "", policy: "" };
  const chosen = () => kept.find(({ id }) => id === wanted.id) ?? kept[0];
  const policies = () => viewer.ownSession?.battle.status.policies ?? [];
  const policy = () =>
    (
      policies().find(({ name }) => name === wanted.policy) ??
      policies().find(({ units }) => units > 0) ??
      policies()[0]
    )?.name ?? "";
  const task = () => chosen()?.task ?? chosenTask();
  const shown = () => kept.length > 0;
  const act = (label: string, work: (item: Item) => Promise<unknown>, title = "") =>
    button(label, () => viewer.attempt(work(chosen() as Item)), title);

  const save = act(
    "Save",
    async ({ name, source }) => download(name + NETWORK_ENDING, await (await fetch(source)).blob()),
    "As a file",
  );
  const open = act(
    "Open",
    async (item) => viewer.open(draftOf(item.name, await onTask(item, task())).choice()),
    "Its task, as a battle of your own",
  );
  const share = act(
    "Share",
    async (item) =>
      viewer.linked.emit({ fragment: linkFragment(await onTask(item, task())), to: `${item.name} on ${task()}` }),
    "Copy a link that carries it",
  );
  const remove = act(
    "Delete",
    async (item) =>
      confirm(`Delete "${item.name}" from this browser? That cannot be undone.`) &&
      networkShelf.keeperOf(item).remove(),
  );
  const fieldIt = act("Field it", (item) => {
    exhibition.end();
    return field(viewer, item, policy());
  });

  form.add(note("Those that you train, or drop on the page, are kept here."), () => !shown());
  form.choice("Network", () => kept.map(({ id, name }) => [id, name]), {
    ...property(wanted, "id", () => form.refresh()),
    get: () => chosen()?.id ?? "",
    shown,
  });
  form.add(element("div", { className: "tools" }, save, open, share, remove), shown, () => {
    open.disabled = share.disabled = !tasks.some(({ name }) => name === task());
  });
  form.choice("In your battle, for", () => policies().map(({ name }) => name), {
    ...property(wanted, "policy"),
    get: policy,
    shown,
  });
  form.add(fieldIt, shown);
  sidePanel(["train"], "Your networks", form.element);

  const relist = async () => {
    kept = await networkShelf.list();
    form.refresh();
  };
  networkShelf.changed.listen(relist);
  networkShelf.received.listen((id) => Object.assign(wanted, { id }));
  viewer.opened.listen(() => form.refresh());
  form.refresh();
  relist();
  return form;
}
