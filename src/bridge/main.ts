/** The child process of the Python client: answers one frame with one frame, until its input ends. */
import { writeSync } from "node:fs";
import { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { shareAddressSpace } from "../cli/address-space.js";
import { type Network, writeNetwork } from "../engine/index.js";
import { messageOf } from "../scenario/index.js";
import { type Frame, readFrame, writeFrame } from "./frames.js";
import { type Opening, Session } from "./session.js";

type Request =
  | ({ call: "open" } & Opening)
  | { call: "reset"; seed: number | number[] | null }
  | { call: "step" | "state" | "stateNames" }
  | { call: "render"; battle: number; size: number }
  | { call: "record"; battle: number; path: string }
  | { call: "network"; network: Omit<Network, "layers">; shapes: [outputs: number, inputs: number][] };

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

async function answer(request: Request, parts: ArrayBuffer[]): Promise<Frame> {
  const floats = (index: number) => new Float32Array(parts[index] as ArrayBuffer);
  if (request.call === "network") {
    const layers = request.shapes.map(([outputs, inputs], index) => ({
      inputs,
      outputs,
      weights: floats(2 * index),
      biases: floats(2 * index + 1),
    }));
    return { message: {}, arrays: [writeNetwork({ ...request.network, layers })] };
  }
  if (request.call === "open") {
    session = await Session.open(request);
    return session.describe();
  }
  if (!session) throw new Error("No environment is open");
  switch (request.call) {
    case "step":
      return session.step(floats(0));
    case "reset":
      return session.reset(request.seed ?? undefined);
    case "state":
      return session.state();
    case "stateNames":
      return { message: { names: session.environment.stateNames } };
    case "render":
      return session.render(request.battle, request.size);
    case "record":
      return session.record(request.battle, request.path);
  }
}

const failure = (error: unknown): Frame => ({ message: { error: (error as Error)?.name, text: messageOf(error) } });

divertPrinting();
shareAddressSpace(1);
try {
  for (let frame = readFrame(); frame; frame = readFrame()) {
    writeFrame(await answer(frame.message as Request, frame.parts).catch(failure));
    // Reading blocks the event loop, so it gets its turn here, while the client is busy.
    await setImmediate();
  }
} catch (error) {
  if (!["EPIPE", "EOF"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
} finally {
  session?.environment.dispose();
}
// A policy may have left a timer running.
process.exit();
