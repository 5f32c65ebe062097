import { builtInScenarios } from "enfilade/browser";
import { element, required } from "../dom.js";
import { formatCount } from "../format.js";
import { asBefore, openOrMend } from "../opening/opening.js";
import { wayBack } from "../played.js";
import type { Viewer } from "../viewer.js";
import { openOwn } from "../work/address.js";
import { type Choice, nameOf, openNamed } from "../work/choice.js";
import { battleShelf } from "../work/draft.js";
import type { Shelved } from "../work/shelf.js";

/** The built-in scenarios, the user's own battles, and the ways back to those that they played and left. */
export function scenarioPicker(viewer: Viewer): void {
  const picker = element("select", { className: "control picker", ariaLabel: "Scenario" });
  required("#toolbar").append(picker);
  let own: Shelved[] = [];
  let listed = "";

  function show(): void {
    const { choice } = (viewer.session?.choice.guestName ? viewer.session : viewer.ownSession) ?? {};
    const groups = {
      Yours: own.map(({ id, name }) => [`mine:${id}`, name]),
      "As you left it": viewer.played.value.map((left, index) => [
        `played:${index}`,
        `${nameOf(left)}, tick ${formatCount(left.until ?? 0)}`,
      ]),
      "Built in": Object.entries(builtInScenarios).map(([name, title]) => [name, name, title]),
    };
    // It stands for a battle that is in none of the lists.
    const otherName = choice ? nameOf(choice) : "Scenario";
    // Making the options again would close the menu under the user's hand.
    const listing = JSON.stringify([otherName, groups]);
    if (listing !== listed) {
      const optionsOf = (entries: string[][]) =>
        entries.map(([value, text = "", title = ""]) => element("option", { value, title }, text));
      const filled = Object.entries(groups).filter(([, entries]) => entries.length > 0);
      picker.replaceChildren(
        element("option", { value: "", hidden: true }, otherName),
        ...filled.map(([label, entries]) => element("optgroup", { label }, ...optionsOf(entries))),
      );
    }
    listed = listing;
    const origin = choice?.draft?.origin;
    picker.value = origin && "scenario" in origin ? origin.scenario : `mine:${choice?.draft?.id}`;
    if (picker.selectedIndex < 0) picker.value = "";
  }

  let picks = 0;
  async function open(value: string): Promise<void> {
    const pick = ++picks;
    const [list, key = ""] = value.split(":");
    if (list === "played") return viewer.open(wayBack(viewer.played.value[Number(key)] as Choice));
    const choice = await (list === "mine" ? openOwn(key) : openNamed({ scenario: value }));
    if (pick === picks) await openOrMend(viewer, { ...choice, ...asBefore(viewer) });
  }

  async function readShelf(): Promise<void> {
    own = await battleShelf.list();
    show();
  }

  picker.addEventListener("change", () => {
    viewer.attempt(open(picker.value).finally(show));
    picker.blur();
  });
  viewer.opened.listen(show);
  viewer.played.listen(show);
  battleShelf.changed.listen(readShelf);
  // Another tab may have added some.
  addEventListener("focus", readShelf);
  show();
  readShelf();
}
