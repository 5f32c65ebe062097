import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { rewrite, withNumber, written } from "../../src/app/work/rewrite.ts";

const TEXT = `// My battle
{
  "map": { "size": [100, 60] }, // small
  "teams": [
    // The attackers
    { "name": "red", "groups": [{ "count": 5 /* for now */ }] },
    { "name": "blue" } // last
  ]
}
`;

function changed(change) {
  const value = parse(TEXT);
  change(value);
  return rewrite(TEXT, value);
}

test("touches only what differs", () => {
  expect(changed(() => {})).toBe(TEXT);
  expect(changed(({ teams }) => teams[0].groups[0].count++)).toBe(TEXT.replace("5 /*", "6 /*"));
  expect(changed((value) => Object.assign(value, { seed: 7 }))).toBe(TEXT.replace("  ]\n", '  ],\n  "seed": 7\n'));
  expect(changed(({ teams }) => teams.push({ name: "lime" }))).toBe(
    TEXT.replace(" // last", ', // last\n    { "name": "lime" }'),
  );
  expect(changed(({ teams }) => teams.shift())).toBe(TEXT.replace(/ {4}\{ "name": "red".*\n/, ""));
  expect(changed(({ teams }) => teams.pop())).toBe(TEXT.replace("}] },", "}] }").replace('{ "name": "blue" }', ""));
});

test("a renamed key keeps its place and its comments", () => {
  const text = '{\n  "light": {\n    "speed": 9 // fast\n  },\n  "heavy": {}\n}';
  expect(rewrite(text, { scout: { speed: 9 }, heavy: {} })).toBe(text.replace("light", "scout"));
});

test("a line that grows is laid out again, within the editor's width", () => {
  const text = '{\n  "teams": [{ "name": "red", "groups": [{ "count": 5, "area": [4, 4, 20, 20] }] }]\n}\n';
  const value = parse(text);
  Object.assign(value.teams[0].groups[0], { heading: 90, behavior: "goal", goal: [100, 200] });
  expect(rewrite(text, value)).toBe(`${written(value)}\n`);
  for (const line of written(value).split("\n")) expect(line.length).toBeLessThanOrEqual(80);
});

test("a number goes into a text with a fault", () => {
  expect(withNumber('{ "teams": [{} {}], "seed": 1 }', "seed", 7)).toBe('{ "teams": [{} {}], "seed": 7 }');
  expect(withNumber('// Mine\n{\n  "teams": [\n', "seed", 7)).toBe('// Mine\n{\n  "seed": 7,\n  "teams": [\n');
});

test("leaves braces in strings alone", () => {
  const value = { text: 'a{"b}', empty: {}, list: [{ a: "}" }] };
  expect(written(value)).toBe('{ "text": "a{\\"b}", "empty": {}, "list": [{ "a": "}" }] }');
});

test("makes any text say any value, and keeps the comments of the outermost object", () => {
  const keys = fc.constantFrom("a", "b", "c", "d");
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 2, "x//y", true, null),
      fc.array(tie("value"), { maxLength: 3 }),
      tie("object"),
    ),
    object: fc.dictionary(keys, tie("value"), { maxKeys: 4, noNullPrototype: true }),
  }));
  const gaps = fc.infiniteStream(fc.constantFrom("", "", " ", "\n  ", " // note\n", "/* note */"));
  function spell(value, gap, hasTrailingCommas, inner = () => gap().replace("note", "inner")) {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const items = Object.entries(value).map(
      ([key, item]) =>
        `${gap()}${Array.isArray(value) ? "" : `"${key}":`}${spell(item, inner, hasTrailingCommas)}${gap()}`,
    );
    const body = `${items.join(",")}${hasTrailingCommas && items.length > 0 ? "," : ""}${gap()}`;
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  }
  const notes = (text) => text.split("note").length;
  const property = fc.property(object, object, gaps, fc.boolean(), (before, after, stream, hasTrailingCommas) => {
    const text = spell(before, () => stream.next().value, hasTrailingCommas);
    const result = rewrite(text, after);
    const errors = [];
    expect([parse(result, errors, { allowTrailingComma: true }), errors]).toEqual([after, []]);
    expect(notes(result)).toBe(notes(text));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
