/** The user's networks, and what can be done with one. */
import { linkFragment, tasks } from "enfilade/browser";
import { button, element, note } from "../dom.js";
import { download } from "../download.js";
import { Form, property } from "../form.js";
import { counted, formatPercent } from "../format.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { draftOf } from "../work/choice.js";
import type { Shelved } from "../work/shelf.js";
import { armiesIn, withNetwork } from "./armies.js";
import { homeOfTask } from "./course.js";
import type { Exhibition } from "./exhibition.js";
import { Fielding } from "./fielding.js";
import { type KeptNetwork, NETWORK_ENDING, networkAt, networkShelf, trainingOf } from "./network-shelf.js";

type Item = Shelved & KeptNetwork;

function factsOf({ steps, score, task, opponent, battle }: Item, chosenTask: string | undefined): string {
  const place = battle?.name ?? (task && opponent ? `${task} against ${opponent}` : task);
  const length = steps === undefined ? "" : ` for ${counted(steps, "step")}`;
  const trained = place ? `Trained${length} on ${place}.` : length && `Trained${length}.`;
  const wins =
    score &&
    `It wins ${formatPercent(score.winRate)} of ${counted(score.episodes, "battle")} against ${score.opponent}.`;
  const borrowed = !place && chosenTask && `Open and Share put it into ${chosenTask}, the task chosen above.`;
  return [trained, wins, borrowed].filter(Boolean).join(" ");
}

/** A network that does not know its battle is taken to be for the task that is `chosen` for training. */
export function networksPanel(viewer: Viewer, exhibition: Exhibition, above: { task: string; opponent: string }): Form {
  const form = new Form();
  let kept: Item[] = [];
  const wanted = { id: "", army: "" };
  const facts = note();
  facts.dataset.stat = "network";
  const chosen = () => kept.find(({ id }) => id === wanted.id) ?? kept[0];
  const armies = () => armiesIn(viewer.ownSession);
  const army = () =>
    [wanted.army, ...(chosen()?.battle?.policies ?? [])].find((name) => armies().includes(name)) ?? armies()[0] ?? "";
  const chosenTask = () => tasks.find(({ name }) => name === above.task)?.name;
  const shown = () => kept.length > 0;
  const act = (label: string, work: (item: Item) => Promise<unknown>, title = "") =>
    button(label, () => viewer.attempt(work(chosen() as Item)), title);
  const fielding = new Fielding(viewer, form, exhibition, "tryout");
  const chooseAnother = () => fielding.clear();

  async function atHome({ name, source, battle, task, opponent }: Item) {
    const home =
      battle ?? (await (task ? homeOfTask(task, opponent) : homeOfTask(above.task, above.opponent || undefined)));
    return {
      place: home.name,
      scenario: withNetwork(home.scenario, home.policies, `${source}#${name}${NETWORK_ENDING}`),
    };
  }

  const save = act(
    "Save",
    async ({ name, source }) => download(name + NETWORK_ENDING, await (await fetch(source)).blob()),
    "As a file",
  );
  const open = act(
    "Open",
    async (item) => viewer.open(draftOf(item.name, (await atHome(item)).scenario).choice()),
    "The battle that it was trained on, as one of your own",
  );
  const share = act(
    "Share",
    async (item) => {
      const { place, scenario } = await atHome(item);
      viewer.linked.emit({ fragment: linkFragment(scenario), to: `${item.name} on ${place}` });
    },
    "Copy a link that carries it",
  );
  const remove = act(
    "Delete",
    async (item) =>
      confirm(`Delete "${item.name}" from this browser? That cannot be undone.`) &&
      networkShelf.keeperOf(item).remove(),
  );

  form.add(note("Those that you train, or drop on the page, are kept here."), () => !shown());
  form.choice("Network", () => kept.map(({ id, name }) => [id, name]), {
    ...property(wanted, "id", chooseAnother),
    get: () => chosen()?.id ?? "",
    shown,
  });
  form.text("Network's name", {
    get: () => chosen()?.name ?? "",
    set(name) {
      const item = chosen() as Item;
      wanted.id = item.id;
      viewer.attempt(networkShelf.keeperOf(item).rename(name));
    },
    shown,
  });
  form.add(facts, shown, () => {
    facts.textContent = factsOf(chosen() as Item, chosenTask());
  });
  form.add(element("div", { className: "tools" }, save, open, share, remove), shown, () => {
    open.disabled = share.disabled = !(chosen()?.battle ?? chosen()?.task ?? chosenTask());
  });
  form.choice("In your battle, for", armies, { ...property(wanted, "army", chooseAnother), get: army, shown });
  fielding.addButton("Field it", () => chosen() as Item, army, shown);
  sidePanel(["train"], "Your networks", form.element);

  /** By id, the steps that a file tells of, for the networks whose shelf does not. */
  const noted = new Map<string, Promise<number | undefined>>();
  const withSteps = async (item: Item): Promise<Item> => {
    if (item.steps !== undefined) return item;
    if (!noted.has(item.id))
      noted.set(
        item.id,
        networkAt(item.source).then(
          (network) => trainingOf(network).steps,
          () => undefined,
        ),
      );
    return { ...item, steps: await noted.get(item.id) };
  };
  const relist = async () => {
    kept = await Promise.all((await networkShelf.list()).map(withSteps));
    form.refresh();
  };
  networkShelf.changed.listen(relist);
  networkShelf.received.listen((id) => {
    wanted.id = id;
    fielding.verdict.textContent = "";
  });
  viewer.opened.listen(() => form.refresh());
  form.refresh();
  relist();
  return form;
}
