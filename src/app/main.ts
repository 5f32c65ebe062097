import { createRenderer } from "enfilade/browser";
import { readAddress, readBenchAddress, readLink, writeAddress } from "./address.js";
import type { Choice } from "./choice.js";
import { required } from "./dom.js";
import { brush } from "./input/brush.js";
import { driving } from "./input/driving.js";
import { dropping } from "./input/dropping.js";
import { pointing } from "./input/pointing.js";
import { inspector } from "./inspector/inspector.js";
import { costs } from "./panels/costs.js";
import { editor } from "./panels/editor.js";
import { loading } from "./panels/loading.js";
import { minimap } from "./panels/minimap.js";
import { createNotice } from "./panels/notice.js";
import { outcome } from "./panels/outcome.js";
import { policy } from "./panels/policy.js";
import { saving } from "./panels/saving.js";
import { scenarioPicker } from "./panels/scenario-picker.js";
import { selection } from "./panels/selection.js";
import { settings } from "./panels/settings.js";
import { sharing } from "./panels/sharing.js";
import { statusBar } from "./panels/status-bar.js";
import { strength } from "./panels/strength.js";
import { timeline } from "./panels/timeline.js";
import { transport } from "./panels/transport.js";
import { showBench } from "./stress/bench-card.js";
import { stress } from "./stress/stress.js";
import { Viewer } from "./viewer.js";

/** Each adds its own elements and listeners. Those that share a part of the page stand in it in this order. */
const features: ((viewer: Viewer) => void)[] = [
  transport,
  scenarioPicker,
  timeline,
  costs,
  inspector,
  strength,
  minimap,
  settings,
  statusBar,
  pointing,
  selection,
  driving,
  brush,
  stress,
  outcome,
  editor,
  policy,
  dropping,
  saving,
  sharing,
  loading,
];

const notice = createNotice();

function showBattles(): void {
  const canvas = required<HTMLCanvasElement>("#field");
  const viewer = new Viewer(canvas, createRenderer(canvas));
  for (const add of features) add(viewer);
  viewer.failed.listen(notice.show);
  viewer.opened.listen(({ choice }) => {
    notice.hide();
    writeAddress(choice);
  });
  const follow = async (read: () => Choice | null) => {
    const choice = read();
    if (choice) await viewer.open(choice);
  };
  // A link that is pasted over this page's address does not load the page again.
  addEventListener("hashchange", () => viewer.attempt(follow(readLink)));
  viewer.attempt(follow(() => readLink() ?? readAddress()));
}

try {
  // The benchmark has the machine to itself, and needs no WebGL.
  const bench = readBenchAddress();
  if (bench) showBench(bench);
  else showBattles();
} catch (error) {
  notice.show(error);
}
