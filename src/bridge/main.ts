/** The child process of the Python client: answers one frame with one frame, until its input ends. */
import { writeSync } from "node:fs";
import { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { shareAddressSpace } from "../cli/address-space.js";
import { type Layer, type Network, writeNetwork } from "../engine/index.js";
import { messageOf } from "../input/index.js";
import type { Seeds } from "../learning/environment/seeds.js";
import { type Frame, readFrame, writeFrame } from "./frames.js";
import { type Opening, Session } from "./session.js";

type Shape = [outputs: number, inputs: number];

type Request =
  | ({ call: "open" } & Opening)
  | { call: "reset"; seed: Seeds | null }
  | { call: "step" | "state" | "stateNames" }
  | { call: "render"; battle: number; size: number }
  | { call: "record"; battle: number; path: string; overwrite: boolean }
  | { call: "network"; network: Omit<Network, "layers">; shapes: Shape[] };

/**
 * Standard output is for frames, so all that a policy prints goes to standard error. Node's own streams would also make
 * those descriptors non-blocking, and the client shares one.
 */
function divertPrinting(): void {
  const value = new Writable({
    write(text: Buffer, _encoding, done) {
      try {
        writeSync(2, text);
      } catch {
        // A reader that is gone costs some text, and not the episode.
      }
      done();
    },
  });
  Object.defineProperties(process, { stdout: { value }, stderr: { value } });
}

let session: Session | undefined;

/** `floats` has each layer's weights and then its biases. */
function layersOf(shapes: Shape[], floats: Float32Array): Layer[] {
  let taken = 0;
  const take = (count: number) => {
    taken += count;
    return floats.subarray(taken - count, taken);
  };
  return shapes.map(([outputs, inputs]) => ({
    inputs,
    outputs,
    weights: take(outputs * inputs),
    biases: take(outputs),
  }));
}

async function answer(floats: Float32Array, request: Request = { call: "step" }): Promise<Frame> {
  if (request.call === "network") {
    return { arrays: [writeNetwork({ ...request.network, layers: layersOf(request.shapes, floats) })] };
  }
  if (request.call === "open") {
    session = await Session.open(request);
    return session.describe();
  }
  if (!session) throw new Error("No environment is open");
  switch (request.call) {
    case "step":
      return session.step(floats);
    case "reset":
      return session.reset(request.seed ?? undefined);
    case "state":
      return session.state();
    case "stateNames":
      return { message: { names: session.environment.stateNames } };
    case "render":
      return session.render(request.battle, request.size);
    case "record":
      return session.record(request.battle, request.path, request.overwrite);
  }
}

const failure = (error: unknown): Frame => ({ message: { error: (error as Error)?.name, text: messageOf(error) } });

divertPrinting();
shareAddressSpace(1);
try {
  for (let frame = readFrame(), count = 0; frame; frame = readFrame()) {
    writeFrame(await answer(frame.floats, frame.message as Request | undefined).catch(failure));
    // Reading blocks the event loop, so it is given a turn now and then, while the client is busy.
    if (count++ % 64 === 0) await setImmediate();
  }
} catch (error) {
  // The client has gone. Windows reports the end of a pipe as an error.
  if (!["EPIPE", "EOF"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
} finally {
  session?.environment.dispose();
}
// A policy may have left a timer running.
process.exit();
