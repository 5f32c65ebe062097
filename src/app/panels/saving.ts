import type { SavedKind } from "enfilade/browser";
import { addCard } from "../cards.js";
import { button, element, note, required } from "../dom.js";
import { download } from "../download.js";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";
import { fileStemOf } from "../work/choice.js";

type Kind = SavedKind | "scenario" | "video";

const FILES: Record<Kind, { label: string; ending: string }> = {
  scenario: { label: "Scenario", ending: "json" },
  snapshot: { label: "Snapshot", ending: "snapshot" },
  recording: { label: "Recording", ending: "recording" },
  metrics: { label: "Metrics as CSV", ending: "csv" },
  video: { label: "Video…", ending: "mp4" },
  map: { label: "Map", ending: "map" },
  heightmap: { label: "Heightmap", ending: "png" },
};

/** Why that kind of file would not open again as the battle on show. */
function whyNot(kind: Kind, session: Session | null): string {
  if (!session) return "No battle is running.";
  if (kind === "scenario") return "A snapshot or recording has none.";
  const { heights, cellSize } = session.battle.scene.ground;
  if (kind === "map")
    return heights ? "A .map is flat, and this ground is not." : `A .map can't hold cells of size ${cellSize}.`;
  return heights ? "A PNG would not read back as this ground." : "This ground is flat.";
}

/** A file that is made at once shows no card. */
async function withProgress(name: string, make: (onProgress: (share: number) => void) => Promise<Blob>): Promise<Blob> {
  const bar = element("progress", { ariaLabel: "Saving" });
  const card = Object.assign(addCard("saving", element("span", {}, `Saving ${name}`), bar), { hidden: false });
  return make((value) => Object.assign(bar, { value })).finally(() => card.remove());
}

async function save(viewer: Viewer, { battle, choice }: Session, kind: Kind): Promise<void> {
  const name = `${fileStemOf(choice)}.${FILES[kind].ending}`;
  if (kind === "video") (await import("../video/video.js")).offerVideo(viewer, name);
  else if (kind !== "scenario") download(name, await withProgress(name, (onProgress) => battle.save(kind, onProgress)));
  else if (choice.draft) download(name, choice.draft.whole());
}

/** A menu of the files that would open again as the battle on show. */
export function saving(viewer: Viewer): void {
  const menu = element("div", { className: "menu", role: "menu", popover: "auto" });
  const opener = element("button", { className: "control", ariaHasPopup: "menu", popoverTargetElement: menu }, "Save…");
  required("#toolbar").append(opener, menu);
  const items = (Object.keys(FILES) as Kind[]).map((kind) => {
    const choose = () => {
      menu.hidePopover();
      if (viewer.session) viewer.attempt(save(viewer, viewer.session, kind));
    };
    return { kind, item: Object.assign(button(FILES[kind].label, choose), { role: "menuitem" }), reason: note() };
  });
  menu.append(...items.flatMap(({ item, reason }) => [item, reason]));

  async function offer(session: Session | null): Promise<void> {
    const show = (kinds: Kind[], isKnown: boolean) => {
      for (const { kind, item, reason } of items) {
        item.disabled = !kinds.includes(kind);
        reason.textContent = item.title = item.disabled && isKnown ? whyNot(kind, session) : "";
      }
      menu.ariaBusy = String(!isKnown);
    };
    const ofText: Kind[] = session?.choice.draft ? ["scenario"] : [];
    show([...ofText, "snapshot", "recording", "metrics", "video"], false);
    // Of a battle that has died, only the text is left.
    const ofBattle = await session?.battle.savableKinds().catch(() => null);
    if (!ofBattle) session = null;
    show(ofBattle ? [...ofText, ...ofBattle, "video"] : ofText, true);
  }

  menu.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const { bottom, right } = opener.getBoundingClientRect();
    menu.style.inset = `${bottom + 4}px ${document.documentElement.clientWidth - right}px auto auto`;
    offer(viewer.session);
  });
  const moveFocus = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    if (!menu.matches(":popover-open")) menu.showPopover();
    const shown = items.map(({ item }) => item).filter(({ disabled }) => !disabled);
    const from = shown.findIndex((item) => item.matches(":focus"));
    shown.at(from < 0 ? Math.min(step, 0) : (from + step) % shown.length)?.focus();
  };
  opener.addEventListener("keydown", moveFocus);
  menu.addEventListener("keydown", moveFocus);
}
