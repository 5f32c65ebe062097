import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createBattle, loadPolicy, playRecording, recordBattle } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertCount,
  alertText,
  control,
  countOf,
  disposed,
  EMPTY,
  FRESH,
  field,
  file,
  open,
  openFiles,
  openPaused,
  page,
  patiently,
  pauseAfter,
  pausedAt,
  press,
  replayed,
  save,
  seek,
  stat,
  statOf,
  tab,
  textOf,
  useBrowser,
  write,
} from "../support/page.js";

/** Red stands out of blue's sight, so nothing happens unless a policy makes it. */
const standoff = (behavior) => ({
  map: { size: [80, 40] },
  types: { default: { health: 10 } },
  teams: [
    { name: "red", groups: [{ at: [[10, 20]], heading: 0, behavior }] },
    { name: "blue", groups: [{ at: [[45, 20]], heading: 0, behavior: "hold" }] },
  ],
});
const FIRING = "export default { decide: ({ orders }: any) => orders.fire.fill(1) }";
const THROWING = `export default {
  decide({ tick, orders }) {
    orders.turn[0] = 0.01;
    if (tick === 12) missing();
  },
};`;

async function swapIn(source) {
  await tab("Script");
  await write("Policy source", source);
  await press("Swap in");
}

/** Runs `enfilade view` in a folder of those files, and opens the address that it prints. */
async function view(files, args, more = "") {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-view-"));
  const put = (name, content) => writeFileSync(join(folder, name), content);
  for (const [name, content] of Object.entries(files)) put(name, content);
  const server = spawn(process.execPath, [resolve("dist/cli.js"), "view", ...args, "--port", "0"], { cwd: folder });
  onTestFinished(() => {
    server.kill();
    rmSync(folder, { recursive: true });
  });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  await open(EMPTY);
  await page.goto(String(line).trim() + more);
  return { folder, put };
}

describeInChromium("a policy on the page", () => {
  useBrowser();

  test("is swapped in, replays without its code, outlasts a restart, and cannot take the page down", async () => {
    await openPaused(standoff("hold"));
    await swapIn("export default {");
    await textOf(".problems").toContain("my policy");

    await swapIn(FIRING);
    await press("Play");
    await page.locator(".outcome").waitFor();
    const [tick, hash] = [await stat("tick"), await stat("hash")];
    expect(await replayed(0, tick)).toBe(hash);
    await press("Restart without it");
    await countOf("tick").toBeGreaterThan(Number(tick));

    await swapIn(FIRING);
    await page.locator(".outcome").waitFor();
    await press("Restart");
    expect(await pausedAt(tick)).toBe(hash);

    await swapIn("export default { decide() { for (;;); } }");
    await press("Play");
    await textOf(".policy-fault").toMatch(/"red" failed at tick \d+: it gave no answer/);
    expect(await pausedAt(tick)).toBe(hash);
    expect(await replayed(0, tick)).toBe(hash);
    await press("Restart without it");
    await countOf("tick").toBeGreaterThan(Number(tick) + 10);
  });

  test("that throws pauses the battle, shows its line, and leaves all to be saved, rewound and mended", async () => {
    await openPaused(standoff("hold"));
    await swapIn(THROWING);
    await press("Play");
    const hash = await pausedAt(12);
    await textOf(".policy-fault").toMatch(/missing is not defined[\s\S]*4 \| if \(tick === 12\) missing\(\);/);
    expect(
      await page
        .locator(".cm-lintRange-error")
        .allInnerTexts()
        .then((parts) => parts.join("")),
    ).toContain("missing");
    expect(await page.getByText("Swapped in").count()).toBe(0);

    const playback = disposed(await playRecording((await save("Recording")).buffer));
    await playback.play();
    expect([playback.battle.hash(), playback.mismatch]).toEqual([hash, null]);
    await seek(3);
    await pausedAt(3);
    await press("Play");
    expect(await pausedAt(12)).toBe(hash);

    await swapIn(THROWING.replace("missing()", "orders.turn[0] = 1"));
    const [end, mended] = await pauseAfter(20);
    expect(await alertCount()).toBe(0);
    expect(await replayed(0, end)).toBe(mended);
  });

  test("shows its lines, rings and labels, which leave the hash alone", async () => {
    await openPaused(standoff("policy"));
    await swapIn("export default { decide() {} }");
    await textOf(".swap-result").toContain("Swapped in");
    const drawings = [
      'debug.line(5, 5, 75, 5, "#f00")',
      'debug.ring(40, 20, 10, "#f00")',
      'debug.label(40, 30, "<b>here</b>", "#f00")',
    ];
    const battle = disposed(await createBattle(standoff("policy"), { policies: { red: { decide() {} } } }));
    const plain = (await field()).red;
    for (const drawing of [...drawings, ""]) {
      await swapIn(`export default { decide({ debug }) { ${drawing} } }`);
      await press("Step");
      battle.step();
      expect(await pausedAt(battle.tick)).toBe(battle.hash());
      await expect.poll(async () => (await field()).red > plain + 30, patiently).toBe(drawing !== "");
    }
  });

  test("is said to be missing, or to be obeyed by nobody", async () => {
    await openPaused(standoff("policy"));
    expect(await alertText()).toContain('The policy "red" is missing');
    await tab("Script");
    await control("For").selectOption("blue");
    await swapIn(FIRING);
    await textOf(".swap-result").toContain("No living tank obeys blue");
    await control("For").selectOption("red");
    await press("Swap in");
    await textOf(".swap-result").toBe("Swapped in for red at tick 0.");
    expect(await alertCount()).toBe(0);
  });

  test("is kept through a reload, as is one from a file, and neither runs until it is swapped in", async () => {
    await openPaused(standoff("policy"), FRESH);
    await swapIn(THROWING);
    await textOf(".swap-result").toContain("Swapped in");
    await page.reload();
    await textOf(".cm-content").toContain("missing()");
    await openFiles(file("gunner.ts", FIRING));
    await textOf(".cm-content").toContain("fire.fill");
    expect((await control("Policy").locator("option").allInnerTexts()).sort()).toEqual(["gunner", "my policy"]);
    await press("Play");
    await countOf("tick").toBeGreaterThan(20);
    expect([await stat("missiles"), await alertText()]).toEqual(["0", expect.stringContaining("is missing")]);
  });

  test("from view --policy gives the library's hash, and is swapped in when a file that it imports is saved", async () => {
    const files = {
      "duel à deux.json": `// mine\n${JSON.stringify(standoff("policy"))}`,
      "gun.ts":
        'import { turn } from "./turn.js";\nexport default { decide: ({ orders }) => orders.turn.fill(turn()) };',
      "turn.ts": "export const turn = () => 0.5;",
    };
    const { folder, put } = await view(files, ["duel à deux.json", "--policy", "red=gun.ts"], "&until=30");
    const battle = disposed(
      await createBattle(standoff("policy"), { policies: { red: await loadPolicy(join(folder, "gun.ts")) } }),
    );
    battle.step(30);
    expect(await pausedAt(30)).toBe(battle.hash());
    expect(String((await save("Scenario")).buffer)).toMatch(/^\/\/ mine/);

    put("turn.ts", "export const turn = () => {");
    await expect.poll(alertText, patiently).toContain("turn.ts:1");
    put("turn.ts", "export const turn = () => -1;");
    await textOf(".served").toContain("Swapped in gun.ts at tick 30");
    battle.setPolicy("red", await loadPolicy(join(folder, "gun.ts")));
    battle.step();
    await press("Step");
    expect([await pausedAt(31), await alertCount()]).toEqual([battle.hash(), 0]);
  });

  test("is not needed by a recording that view opens, but is missed by a snapshot", async () => {
    const policies = { red: { decide: ({ orders }) => orders.turn.fill(1) } };
    const battle = disposed(await createBattle(standoff("policy"), { policies }));
    const parts = [];
    const recorder = recordBattle(battle, (part) => parts.push(part));
    battle.step(30);
    recorder.finish();
    await view({ "a.recording": Buffer.concat(parts) }, ["a.recording"]);
    expect(await pausedAt(30)).toBe(battle.hash());
    await seek(10);
    await pausedAt(10);
    expect(await alertCount()).toBe(0);

    await view({ "a.snapshot": battle.snapshot() }, ["a.snapshot"], "&until=30");
    expect([await pausedAt(30), await alertText()]).toEqual([
      battle.hash(),
      expect.stringContaining('"red" is missing'),
    ]);
    await statOf("tanks").toBe("2");
  });
});
