import { builtInScenarios } from "enfilade/browser";
import { element, required } from "../dom.js";
import type { Viewer } from "../viewer.js";

export function scenarioPicker(viewer: Viewer): void {
  const descriptions = new Map<string, string>(Object.entries(builtInScenarios));
  // Stands for a scenario that is not built in.
  const other = element("option", { value: "", hidden: true }, "Scenario");
  const names = [...descriptions].map(([name, title]) => element("option", { value: name, title }, name));
  const picker = element("select", { className: "control", ariaLabel: "Scenario" }, other, ...names);
  const description = element("span", { className: "description muted" });
  picker.style.maxWidth = "12em";
  picker.value = "";
  required("#toolbar h1").after(picker);
  required("#toolbar").append(description);

  picker.addEventListener("change", () => {
    viewer.attempt(viewer.open({ source: picker.value, threads: viewer.session?.choice.threads }));
    picker.blur();
  });
  viewer.opened.listen(({ choice: { source, own, saved } }) => {
    const builtIn = own || saved ? undefined : descriptions.get(source);
    other.text = source;
    picker.value = builtIn === undefined ? "" : source;
    description.textContent = description.title = builtIn ?? "";
  });
}
