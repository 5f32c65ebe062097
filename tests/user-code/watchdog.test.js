import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { heartbeatMemory, relayedHeartbeat, sharedHeartbeat, startWatchdog } from "../../src/user-code/watchdog.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe.each([
  ["shared", () => sharedHeartbeat(heartbeatMemory(), ["red", "blue"])],
  ["relayed", relayedHeartbeat],
])("a watchdog on a %s heartbeat", (_, create) => {
  function watch() {
    const [heartbeat, hangs] = [create(), []];
    startWatchdog(
      heartbeat,
      () => 2,
      (call) => hangs.push(call),
    );
    return { announce: heartbeat.announce, hangs };
  }

  test.each([7, 0, null])("tells once of a call at tick %s that does not end", (tick) => {
    const { announce, hangs } = watch();
    announce({ name: "blue", tick });
    vi.advanceTimersByTime(1900);
    expect(hangs).toEqual([]);
    vi.advanceTimersByTime(9000);
    expect(hangs).toEqual([{ name: "blue", tick }]);
  });

  test("lets many short calls pass, and a long rest", () => {
    const { announce, hangs } = watch();
    for (let calls = 0; calls < 9; calls++) {
      announce({ name: "red", tick: 1 });
      vi.advanceTimersByTime(1500);
    }
    announce(null);
    vi.advanceTimersByTime(9000);
    expect(hangs).toEqual([]);
  });
});
