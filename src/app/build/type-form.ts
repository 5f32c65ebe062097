/** A tank type's figures. The schema says which there are, so a new one needs no code here. */
import { weaponTraits } from "enfilade/browser";
import { button, element, row } from "../dom.js";
import { Form } from "../form.js";
import { labelOf } from "./refusals.js";
import { type Schema, schemaAt } from "./schema.js";
import { groupOf } from "./things.js";
import { unusedName } from "./tool-form.js";
import type { Workshop } from "./workshop.js";

type Fields = Record<string, unknown>;

const MOUNTS = 3;

const valueAt = (fields: unknown, path: string[]) => path.reduce((value, key) => Object(value)[key], fields);

/** With no value, it takes the key out, and any object that this leaves empty. */
function setAt(fields: Fields, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length === 0) fields[key] = value;
  else {
    const inner: Fields = { ...Object(fields[key]) };
    setAt(inner, rest, value);
    fields[key] = Object.values(inner).some((item) => item !== undefined) ? inner : undefined;
  }
}

function figuresOf(schema: Schema, path: string[] = []): [string[], Schema][] {
  if (!schema.properties) return [[path, schema]];
  return Object.entries(schema.properties).flatMap(([key, inner]) => figuresOf(inner, [...path, key]));
}

export function typeForm(workshop: Workshop): Form {
  const [form, rest] = [new Form(), new Form()];
  const types = () => workshop.scenario?.types ?? {};
  const names = () => [...new Set(["default", ...Object.keys(types())])];
  let chosen = "default";
  const name = () => (names().includes(chosen) ? chosen : "default");
  const own = (path: string[]) => valueAt(types()[name()], path);
  const set = (path: string[], value: unknown, typeName = name()) =>
    workshop.edit((scenario) => {
      const type = { ...scenario.types?.[typeName] };
      setAt(type, path, value);
      scenario.types = { ...scenario.types, [typeName]: type };
    });

  form.choice("Tank type", names, {
    get: name,
    set(value) {
      chosen = value;
      form.refresh();
    },
  });
  const addType = () =>
    workshop.edit((scenario, selected) => {
      chosen = unusedName(names(), "type");
      scenario.types = { ...scenario.types, [chosen]: {} };
      Object.assign(groupOf(scenario, selected) ?? {}, { type: chosen });
    });
  form.add(row(button("Add a type", addType, "The selected army gets it")));
  form.text("Type's name", {
    get: name,
    set: (renamed, before = name()) =>
      names().includes(renamed)
        ? workshop.refuse(new Error(`There is already a type called "${renamed}".`))
        : workshop.edit((scenario) => {
            scenario.types = Object.fromEntries(
              Object.entries(scenario.types ?? {}).map(([key, type]) => [key === before ? renamed : key, type]),
            );
            for (const group of scenario.teams.flatMap(({ groups = [] }) => groups))
              if (group.type === before) group.type = renamed;
            chosen = renamed;
          }),
    shown: () => name() !== "default",
  });

  function addWeapons(): void {
    const carried = () => (own(["weapons"]) ?? types().default?.weapons ?? ["shell"]) as string[];
    const weapons = () => workshop.scenario?.weapons ?? {};
    const isCarried = (weapon: string) => Object(weaponTraits)[weapons()[weapon]?.base ?? weapon]?.carrier === "tank";
    const options = () => [
      ["", "none"] as const,
      ...[...new Set([...Object.keys(weaponTraits), ...Object.keys(weapons())])].filter(isCarried),
    ];
    for (let mount = 0; mount < MOUNTS; mount++) {
      form.choice(`Weapon ${mount + 1}`, options, {
        get: () => carried()[mount] ?? "",
        set: (weapon) => set(["weapons"], carried().toSpliced(mount, 1, weapon).filter(Boolean)),
        shown: () => mount <= carried().length,
      });
    }
  }

  function addFigure(path: string[], { type, enum: choices, description = "", minimum, maximum }: Schema): void {
    const inherited = () =>
      String(
        (name() === "default" ? undefined : valueAt(types().default, path)) ??
          /Default "?([\w.]*\w)/.exec(description)?.[1] ??
          "",
      );
    const target = path.length === 1 || ["sight", "armor"].includes(path[0] ?? "") ? form : rest;
    const label = labelOf(path);
    const control =
      type === "boolean"
        ? target.check(label, {
            get: () => String(own(path) ?? inherited()) === "true",
            set: (value) => set(path, value),
          })
        : choices
          ? target.choice(label, () => choices, {
              get: () => String(own(path) ?? inherited()),
              set: (value) => set(path, value),
            })
          : target.number(label, {
              get: () => own(path) as number,
              set: (value) => set(path, value),
              min: minimum,
              max: maximum,
              placeholder: inherited,
            });
    control.parentElement?.setAttribute("title", description);
  }

  for (const [path, schema] of figuresOf(schemaAt(["types", "default"]))) {
    if (path[0] === "weapons") addWeapons();
    else addFigure(path, schema);
  }
  form.add(element("details", {}, element("summary", {}, "More figures"), rest.element), undefined, () =>
    rest.refresh(),
  );
  return form;
}
