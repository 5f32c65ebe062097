/** How an agent of the learning environment, or a network, meets a battle: what it observes, how it acts, how often. */
import * as z from "zod";
import { featuresOf } from "../layout/features.js";
import { everySchema, observeSchema } from "./check.js";

const controlParts = ["driving", "gun", "target", "autoGun", "autoDrive"] as const;

export type ControlPart = (typeof controlParts)[number];

/** What the actions control. The built-in rules do the rest. "all" is the driving and the gun. */
export type Control = "all" | "driving" | "gun" | readonly ControlPart[];

/** The keys of a spec, for schemas that have more. Such a schema passes `checkSpec` to `superRefine`. */
export const specFields = {
  /** Of the observations. */
  version: z.literal([0, 1]).default(1),
  observe: observeSchema.prefault({ enemies: 4, friends: 4 }),
  every: everySchema.default(6),
  /** At which `every` is counted. */
  tickRate: z.number().min(1).max(1000).optional(),
  control: z.union([z.enum(["all", "driving", "gun"]), z.array(z.enum(controlParts)).min(1).readonly()]).default("all"),
  actions: z.enum(["continuous", "discrete"]).default("continuous"),
  aim: z.enum(["heading", "enemy"]).default("heading"),
};

export type Spec = z.output<z.ZodObject<typeof specFields>>;

/** The spec among an object's keys. */
export const specOf = (holder: Spec): Spec =>
  Object.fromEntries(Object.entries(holder).filter(([key]) => Object.hasOwn(specFields, key))) as Spec;

/** The ticks between two decisions in a battle with that tick rate. */
export const everyAt = ({ every, tickRate }: Spec, battleRate: number): number =>
  Math.min(Math.max(1, Math.round((every * battleRate) / (tickRate ?? battleRate))), 2 ** 31 - 1);

type Controls = Record<ControlPart | "leads", boolean>;

/** A gun that `leads` follows the built-in gun's target, so it chooses that too. */
export function controlsOf({ control, aim, observe }: Spec): Controls {
  const parts = control === "all" ? ["driving", "gun"] : [control].flat();
  const leads = aim === "enemy" && parts.includes("gun");
  if (leads && observe.enemies > 0) parts.push("target");
  return { ...Object.fromEntries(controlParts.map((part) => [part, parts.includes(part)])), leads } as Controls;
}

export function checkSpec(spec: Spec, context: z.RefinementCtx): void {
  const { driving, gun, target, autoGun, autoDrive, leads } = controlsOf(spec);
  const refuse = (key: keyof Spec, message: string) =>
    context.addIssue({ code: "custom", path: [key], message, input: spec[key] });
  if (autoDrive && !driving) refuse("control", '"driving" beside "autoDrive", which hands the driving back');
  if (autoGun && !gun) refuse("control", '"gun" beside "autoGun", which hands the gun back');
  if (target && gun && !autoGun && !leads)
    refuse("control", '"autoGun" beside "gun" and "target", as only the built-in gun has a target');
  if (target && spec.observe.enemies === 0)
    refuse("control", 'no "target" while `observe.enemies` is 0, as it is one of those');
  for (const key of ["flags", "counts"] as const)
    if (spec.version === 0 && spec.observe[key]) refuse("version", `1 with \`observe.${key}\`, which version 0 lacks`);
}

export const specSchema = z.strictObject(specFields).superRefine(checkSpec);

export const observationNamesOf = (spec: Spec): string[] => featuresOf(spec).map(([name]) => name);

const numbered = (name: string, count: number) => Array.from({ length: count }, (_, index) => `${name}.${index}`);
const when = (isSo: boolean, ...names: string[]) => (isSo ? names : []);

/** The numbers that one agent gives, in the order in which assembly/agents/actions.ts reads them. */
export function actionNamesOf(spec: Spec): string[] {
  if (spec.actions === "discrete") return ["choice", ...numbered("radio", spec.observe.radio)];
  const { driving, gun, target, autoGun, autoDrive, leads } = controlsOf(spec);
  return [
    ...when(driving, "throttle", "turn"),
    ...when(gun, leads ? "lead" : "aim", "fire"),
    ...numbered("radio", spec.observe.radio),
    ...when(target, ...numbered("target", spec.observe.enemies)),
    ...when(autoGun, "autoGun"),
    ...when(autoDrive, "autoDrive"),
  ];
}

const throttles = ["stand", "forward", "reverse"];
const turns = ["straight", "right", "left"];

/** A discrete action is one of each. */
export function choicesOf(spec: Spec): { drive: string[]; gun: string[] } {
  const { driving, gun, target, autoGun, autoDrive, leads } = controlsOf(spec);
  const { enemies } = spec.observe;
  return {
    drive: [
      ...when(driving, ...throttles.flatMap((throttle) => turns.map((turn) => `${throttle} ${turn}`))),
      ...when(autoDrive || !driving, "autoDrive"),
    ],
    gun: leads
      ? ["holdFire", "autoGun", ...numbered("fireAt", enemies), ...numbered("leadAt", enemies)]
      : [
          ...when(gun, "holdFire", "fireAhead", ...numbered("fireAt", enemies)),
          ...when(autoGun || !gun, "autoGun"),
          ...when(target, ...numbered("target", enemies)),
        ],
  };
}

/** A name for each discrete action, by its number; none for continuous actions. */
export function choiceNamesOf(spec: Spec): string[] {
  const { drive, gun } = choicesOf(spec);
  return spec.actions === "discrete" ? gun.flatMap((gunning) => drive.map((driving) => `${driving}, ${gunning}`)) : [];
}

/** The outputs of a network that acts in this way: one for each discrete action, and for each continuous one. */
export const outputNamesOf = (spec: Spec): string[] =>
  actionNamesOf(spec).flatMap((name) => (name === "choice" ? choiceNamesOf(spec) : name));

export const outputCountOf = (spec: Spec): number => outputNamesOf(spec).length;
