import { createRenderer } from "enfilade/browser";
import { required } from "./dom.js";
import { driving } from "./driving/driving.js";
import { gestures } from "./input/gestures.js";
import { pointing } from "./input/pointing.js";
import { inspector } from "./inspector/inspector.js";
import { reloadsForThreads } from "./isolation.js";
import { modes, onDemand } from "./modes.js";
import { navigation } from "./opening/navigation.js";
import { dropping } from "./panels/dropping.js";
import { linkCheck } from "./panels/link-check.js";
import { loading } from "./panels/loading.js";
import { minimap } from "./panels/minimap.js";
import { createNotice } from "./panels/notice.js";
import { outcome } from "./panels/outcome.js";
import { saving } from "./panels/saving.js";
import { scenarioPicker } from "./panels/scenario-picker.js";
import { selection } from "./panels/selection.js";
import { settings } from "./panels/settings.js";
import { sharing } from "./panels/sharing.js";
import { statusBar } from "./panels/status-bar.js";
import { strength } from "./panels/strength.js";
import { timeline } from "./panels/timeline.js";
import { transport } from "./panels/transport.js";
import { viewControls } from "./panels/view-controls.js";
import { policyDrawings } from "./script/drawings.js";
import { policyNotices } from "./script/notices.js";
import { servedPolicies } from "./script/served.js";
import { Viewer } from "./viewer.js";
import { readBenchAddress } from "./work/address.js";
import { storageFault, storageNews } from "./work/storage.js";

/** Each adds its own elements and listeners. Those that share a part of the page stand in it in this order. */
const features: ((viewer: Viewer) => void)[] = [
  scenarioPicker,
  transport,
  viewControls,
  timeline,
  dropping,
  saving,
  sharing,
  modes,
  settings,
  inspector,
  strength,
  minimap,
  statusBar,
  gestures,
  pointing,
  selection,
  driving,
  outcome,
  linkCheck,
  policyNotices,
  policyDrawings,
  servedPolicies,
  loading,
  onDemand("build", async () => (await import("./build/build.js")).build),
  onDemand("command", async () => (await import("./command/command.js")).command),
  onDemand("script", async () => (await import("./script/script.js")).script),
  onDemand("train", async () => (await import("./train/train.js")).trainTab),
  onDemand("stress", async () => (await import("./stress/stress.js")).stress),
  navigation,
];

const notice = createNotice();

function showBattles(): void {
  const canvas = required<HTMLCanvasElement>("#field");
  const viewer = new Viewer(canvas, createRenderer(canvas));
  viewer.failed.listen(notice.show);
  viewer.mended.listen(notice.hide);
  const warning = createNotice();
  storageFault.listen((fault) => {
    if (fault) warning.show(`This browser will not keep your work, so use Save before you leave. (${fault})`);
    else warning.hide();
  });
  storageNews.listen(createNotice().show);
  for (const add of features) add(viewer);
}

async function start(): Promise<void> {
  if (await reloadsForThreads()) return;
  // The benchmark has the machine to itself, and needs no WebGL.
  const bench = readBenchAddress();
  if (bench) (await import("./stress/bench.js")).benchAlone(bench);
  else showBattles();
}

start().catch(notice.show);
