import { buf as crc32 } from "crc-32";
import { embedMap, linkFragment, RULES_VERSION, readLinkFragment } from "enfilade";
import { deflateSync } from "fflate";
import { describe, expect, test } from "vitest";
import { start } from "../support/battles.js";

describe("links", () => {
  const scenario = { teams: [{ name: "röd", groups: [{ count: 3 }] }] };

  /** A fragment with a sound checksum, whatever it holds. */
  function forge(text, size = text.length) {
    const packed = Buffer.concat([Buffer.from(Uint32Array.of(size).buffer), deflateSync(Buffer.from(text))]);
    return `#battle=${Buffer.concat([Buffer.from(Int32Array.of(crc32(packed)).buffer), packed]).toString("base64url")}`;
  }

  test("carry a scenario, a tick and commands", () => {
    const commands = [[3, [{ type: "fire", tank: 0, weapon: "shell" }]]];
    const fragment = linkFragment(scenario, 40, commands);
    expect(fragment).toMatch(/^#battle=[\w-]+$/);
    expect(readLinkFragment(fragment)).toEqual({ scenario, tick: 40, commands, rules: RULES_VERSION });
    expect(readLinkFragment("#top")).toBeNull();
  });

  test("carry the hash if it is given, and are of rules 1 if they don't say", () => {
    const hash = "0123456789abcdef";
    expect(readLinkFragment(linkFragment(scenario, 40, [], hash)).hash).toBe(hash);
    expect(() => linkFragment(scenario, 40, [], "<b>")).toThrow("16 hexadecimal digits");
    const link = { scenario, tick: 7, commands: [] };
    expect(readLinkFragment(forge(Buffer.from(JSON.stringify(link))))).toEqual({ ...link, rules: 1 });
    expect(readLinkFragment(forge(Buffer.from(JSON.stringify({ ...link, rules: 9 })))).rules).toBe(9);
  });

  test("hold ten orders for 100,000 tanks each", () => {
    const commands = Array.from({ length: 10 }, (_, tick) => {
      const tanks = Array.from({ length: 100_000 }, (_, index) => 2 * index + (((index * index) % (977 + tick)) % 2));
      return [tick, [{ type: "order", tanks, behavior: "hold" }]];
    });
    const read = readLinkFragment(linkFragment(scenario, 40, commands)).commands;
    expect(read.map(([, [{ tanks }]]) => tanks.join())).toEqual(commands.map(([, [{ tanks }]]) => tanks.join()));
  });

  test("are refused when cut short or altered anywhere", () => {
    const fragment = linkFragment(scenario, 40);
    for (let at = "#battle=".length; at < fragment.length - 1; at++) {
      const altered = fragment.slice(0, at) + (fragment[at] === "A" ? "B" : "A") + fragment.slice(at + 1);
      expect(() => readLinkFragment(altered)).toThrow("link is damaged");
      expect(() => readLinkFragment(fragment.slice(0, at))).toThrow("link is damaged");
    }
  });

  test("are refused when they unpack to something huge, whatever size they declare", () => {
    const huge = JSON.stringify({ scenario: { ...scenario, description: " ".repeat(9e6) }, tick: 0, commands: [] });
    expect(() => readLinkFragment(forge(huge))).toThrow("more than the limit of 8 MB");
    expect(() => readLinkFragment(forge(huge, 100))).toThrow("link is damaged");
  });

  test("hold their map, and never name one", async () => {
    const file = `data:,${encodeURIComponent("type octile\nheight 1\nwidth 5\nmap\n...@.\n")}`;
    const naming = { ...scenario, map: { file } };
    expect(() => linkFragment(naming)).toThrow("embedMap");
    const link = readLinkFragment(linkFragment(await embedMap(naming)));
    expect((await start(link.scenario)).hash()).toBe((await start(naming)).hash());
    const text = JSON.stringify({ scenario: { teams: [{}], map: { file: "city.map" } }, tick: 0, commands: [] });
    expect(() => readLinkFragment(forge(text))).toThrow("may not fetch");
  });
});
