import { button, element, required } from "../dom.js";
import { asBefore, openOrMend } from "../opening/opening.js";
import { isPolicyFile, openPolicyFile } from "../script/policy-shelf.js";
import { isNetworkName, openNetworkFile } from "../train/network-shelf.js";
import type { Viewer } from "../viewer.js";
import { baseName } from "../work/attachments.js";
import { choiceFromFiles } from "../work/files.js";

/** A network is data, so it goes straight to work where a policy is missing. */
async function openNetwork(viewer: Viewer, file: File): Promise<void> {
  const { source } = await openNetworkFile(file);
  viewer.mended.emit();
  const missing = viewer.session?.battle.status.policies.find(({ units, isGiven }) => units > 0 && !isGiven);
  if (missing) await viewer.setPolicy(missing.name, { source, file: file.name, takesTeam: false });
  else viewer.mode.value = "train";
}

async function openAll(viewer: Viewer, files: File[]): Promise<void> {
  const others = files.filter((file) => !isPolicyFile(file));
  const choice = others.every(isNetworkName) ? null : await choiceFromFiles(others);
  if (choice) await openOrMend(viewer, { ...choice, ...asBefore(viewer) });
  const named = Object.keys(choice?.draft?.attachments ?? {}).map(baseName);
  for (const file of files.filter(isNetworkName)) if (!named.includes(file.name)) await openNetwork(viewer, file);
  for (const file of files.filter(isPolicyFile)) {
    await openPolicyFile(file);
    viewer.mode.value = "script";
  }
}

/** Opens files that are dropped anywhere on the page, or picked with a button. */
export function dropping(viewer: Viewer): void {
  const open = (list: FileList | null) => viewer.attempt(openAll(viewer, [...(list ?? [])]));

  // It has no `accept`, as iOS greys out the files whose endings it does not know.
  const picker = element("input", { type: "file", multiple: true, hidden: true });
  picker.addEventListener("change", () => {
    open(picker.files);
    // Or picking the same file again would not count as a change.
    picker.value = "";
  });
  const title =
    "A scenario, a Moving AI map, a PNG heightmap, a policy, a network, a snapshot or a recording. You can also drop them on the page.";
  required("#toolbar").append(
    button("Open…", () => picker.click(), title),
    picker,
  );

  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") open(event.dataTransfer.files);
    });
  }
}
