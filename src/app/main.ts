import { createRenderer } from "enfilade/browser";
import { readAddress, writeAddress } from "./address.js";
import { required } from "./dom.js";
import { brush } from "./input/brush.js";
import { driving } from "./input/driving.js";
import { dropping } from "./input/dropping.js";
import { pointing } from "./input/pointing.js";
import { editor } from "./panels/editor.js";
import { loading } from "./panels/loading.js";
import { minimap } from "./panels/minimap.js";
import { createNotice } from "./panels/notice.js";
import { outcome } from "./panels/outcome.js";
import { scenarioPicker } from "./panels/scenario-picker.js";
import { selection } from "./panels/selection.js";
import { settings } from "./panels/settings.js";
import { statusBar } from "./panels/status-bar.js";
import { strength } from "./panels/strength.js";
import { transport } from "./panels/transport.js";
import { Viewer } from "./viewer.js";

/** Each adds its own elements and listeners. Those that share a part of the page stand in it in this order. */
const features: ((viewer: Viewer) => void)[] = [
  transport,
  scenarioPicker,
  strength,
  minimap,
  settings,
  statusBar,
  pointing,
  selection,
  driving,
  brush,
  outcome,
  editor,
  dropping,
  loading,
];

const notice = createNotice();
try {
  const canvas = required<HTMLCanvasElement>("#field");
  const viewer = new Viewer(canvas, createRenderer(canvas));
  for (const add of features) add(viewer);
  viewer.failed.listen(notice.show);
  viewer.opened.listen(({ choice }) => {
    notice.hide();
    writeAddress(choice);
  });
  viewer.attempt(viewer.open(readAddress()));
} catch (error) {
  notice.show(error);
}
