import * as z from "zod";
import { type ObservationName, observeKeys, type Shape } from "../layout/observations.js";
import type { Observations, Observe, Policy } from "./api.js";

export const policyLimits = { radio: observeKeys.radio, memory: 256 } as const;

const upTo = (most: number) => z.int().min(0).max(most).default(0);

const keySchemas = Object.fromEntries(
  Object.entries(observeKeys).map(([key, most]) => [key, most === "switch" ? z.boolean().default(false) : upTo(most)]),
) as { [Key in keyof Shape]: z.ZodDefault<Shape[Key] extends number ? z.ZodInt : z.ZodBoolean> };

export const observeSchema = z
  .strictObject(keySchemas)
  .refine(({ radio, friends }) => radio === 0 || friends > 0, {
    path: ["radio"],
    message: "0 unless `friends` is at least 1, since messages come with the friends who sent them",
  })
  .refine(({ claims, enemies, friends }) => !claims || (enemies > 0 && friends > 0), {
    path: ["claims"],
    message:
      "false unless `enemies` and `friends` are at least 1, since it counts the friends who are after each enemy",
  });

/** In ticks. The kernel keeps it in 32 bits, and no battle lasts as long. */
export const everySchema = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const policySchema = z.strictObject({
  params: z
    .custom<Record<string, number>>((value) => typeof value === "object" && value !== null, "an object")
    .default({}),
  observe: observeSchema.prefault({}),
  memory: upTo(policyLimits.memory),
  every: everySchema.default(1),
  decide: z.custom<Policy["decide"]>((value) => typeof value === "function", "a function"),
});

/** A policy with every default filled in. */
export type CheckedPolicy = z.output<typeof policySchema>;

type Same<A, B> = [A, B] extends [B, A] ? true : false;

// The public types are written out, for their comments. This holds them to the table of observations.
true satisfies Same<keyof Observe, keyof Shape> & Same<keyof Observations, ObservationName>;
