import type { LiveBattle, Picture, UnitRef } from "enfilade/browser";
import { button, element, setText } from "../dom.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";
import { type Fact, missileFacts, tankFacts } from "./facts.js";
import { MarkLayer, missileMarks, tankMarks } from "./marks.js";

const GONE = { facts: [["", "Not in the battle at this tick."]] as Fact[], marks: {} };

async function inspect(battle: LiveBattle, { kind, id }: UnitRef, enemy: number | null, picture: Picture) {
  if (kind === "tank") {
    const tank = await battle.inspectTank(id, enemy ?? undefined);
    return tank ? { facts: tankFacts(tank, picture.scene), marks: tankMarks(tank, picture.scene) } : GONE;
  }
  const missile = await battle.inspectMissile(id);
  return missile ? { facts: missileFacts(missile), marks: missileMarks(missile, picture) } : GONE;
}

/** Explains the selected tank or missile, in the sidebar and on the battlefield. */
export function inspector(viewer: Viewer): void {
  const { selected, enemy, tool } = viewer;
  const list = element("dl", { className: "facts" });
  const ask = button("Can it see…", () => viewer.toggleTool("ask"), "Then click an enemy. Shift-click does the same.");
  const panel = sidePanel(["watch", "command", "train"], "Inspector", list, ask);
  const layer = new MarkLayer();
  viewer.canvas.after(layer.element);
  panel.hidden = true;

  function showFacts(facts: Fact[]): void {
    while (list.children.length < 2 * facts.length) list.append(element("dt"), element("dd"));
    while (list.children.length > 2 * facts.length) list.lastElementChild?.remove();
    for (const [index, text] of facts.flat().entries()) setText(list.children[index] as Element, text);
  }

  /** One question at a time, so that none pile up behind a slow tick. */
  let isAsking = false;
  let answered = "";
  const subject = () => (selected.value?.kind === "building" || tool.value === "drive" ? null : selected.value);

  async function refresh(battle: LiveBattle, unit: UnitRef, picture: Picture): Promise<void> {
    isAsking = true;
    try {
      const { facts, marks } = await inspect(battle, unit, enemy.value, picture);
      if (unit !== subject()) return;
      showFacts(facts);
      layer.show(marks);
      ask.hidden = unit.kind !== "tank";
      if (!panel.hidden) return;
      panel.hidden = false;
      if (viewer.mode.value === "watch") panel.scrollIntoView({ block: "nearest" });
    } finally {
      isAsking = false;
    }
  }

  viewer.drawn.listen(({ picture }) => {
    const unit = subject();
    if (!unit || !viewer.session) return;
    layer.follow(viewer.renderer.camera);
    const question = [unit.kind, unit.id, enemy.value, picture.frame.tick].join();
    if (isAsking || question === answered) return;
    answered = question;
    viewer.attempt(refresh(viewer.session.battle, unit, picture));
  });
  const forget = () => {
    answered = "";
    ask.ariaPressed = String(tool.value === "ask");
    if (subject()) return;
    panel.hidden = true;
    layer.show({});
  };
  tool.listen(forget);
  selected.listen(() => {
    enemy.value = null;
    forget();
  });
}
