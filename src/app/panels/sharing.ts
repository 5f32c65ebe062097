import { embedMap, linkFragment } from "enfilade/browser";
import { button, element, required } from "../dom.js";
import { formatCount } from "../format.js";
import type { Viewer } from "../viewer.js";

/** Makes a link to the battle on show, at its present tick. */
export function sharing(viewer: Viewer): void {
  const note = element("span");
  const address = element("input", { className: "control", readOnly: true, ariaLabel: "Link to this battle" });
  const hide = () => {
    card.hidden = true;
  };
  const card: HTMLElement = element("div", { className: "card link row", hidden: true }, note, address);
  card.append(button("Close", hide));
  required("#stage").append(card);

  async function share(): Promise<void> {
    const { battle, scenario } = viewer.session ?? {};
    if (!battle || !scenario) return;
    const { tick } = battle.status;
    const commands = (await battle.commands()).filter(([givenAt]) => givenAt < tick);
    address.value = location.origin + location.pathname + linkFragment(await embedMap(scenario), tick, commands);
    // There is no clipboard without HTTPS, and a browser may refuse it.
    const isCopied = await navigator.clipboard?.writeText(address.value).then(
      () => true,
      () => false,
    );
    note.textContent = `${isCopied ? "Copied a" : "Copy this"} link to tick ${formatCount(tick)}`;
    card.hidden = false;
    if (!isCopied) address.select();
  }

  const link = button("Link", () => viewer.attempt(share()), "Copy a link to this battle at this tick");
  required("#toolbar").append(link);
  viewer.opened.listen(({ scenario }) => {
    link.disabled = !scenario;
    hide();
  });
}
