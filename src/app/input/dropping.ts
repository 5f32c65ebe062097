import { button, element, required } from "../dom.js";
import { choiceFromFiles, FILE_TYPES } from "../files.js";
import type { Viewer } from "../viewer.js";

/** Opens files that are dropped anywhere on the page, or picked with a button. */
export function dropping(viewer: Viewer): void {
  const open = (list: FileList | null | undefined) => {
    const files = [...(list ?? [])];
    const threads = viewer.session?.choice.threads;
    if (files.length > 0) viewer.attempt(choiceFromFiles(files).then((choice) => viewer.open({ ...choice, threads })));
  };

  const picker = element("input", { type: "file", accept: FILE_TYPES, multiple: true, hidden: true });
  picker.addEventListener("change", () => {
    open(picker.files);
    // Or picking the same file again would not count as a change.
    picker.value = "";
  });
  const title =
    "A scenario, a Moving AI map, a PNG heightmap, a snapshot or a recording. You can also drop them on the page.";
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
