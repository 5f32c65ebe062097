import { type FolderApi, Pane } from "tweakpane";
import { required } from "./dom.js";

let pane: Pane | undefined;

/** Adds a folder of controls to the sidebar. */
export function settingsFolder(title: string): FolderApi {
  pane ??= new Pane({ container: required("#sidebar") });
  return pane.addFolder({ title });
}
