import { expose } from "comlink";
import { carryErrors } from "./errors.js";
import { buffersOf } from "./messages.js";
import { Runner } from "./runner.js";

carryErrors();
expose(new Runner((report) => postMessage(report, { transfer: buffersOf(report) })));
