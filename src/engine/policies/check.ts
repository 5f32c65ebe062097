import * as z from "zod";
import { constants } from "../layout/enums.js";
import type { Policy } from "./api.js";

export const policyLimits = { neighbours: 32, rays: 64, radio: constants.RADIO_WIDTH, memory: 256 } as const;

const upTo = (most: number) => z.int().min(0).max(most).default(0);

export const policySchema = z.strictObject({
  params: z
    .custom<Record<string, number>>((value) => typeof value === "object" && value !== null, "an object")
    .default({}),
  observe: z
    .strictObject({
      enemies: upTo(policyLimits.neighbours),
      friends: upTo(policyLimits.neighbours),
      missile: z.boolean().default(false),
      rays: upTo(policyLimits.rays),
      route: z.boolean().default(false),
      radio: upTo(policyLimits.radio),
    })
    .refine(({ radio, friends }) => radio === 0 || friends > 0, {
      path: ["radio"],
      message: "0 unless `friends` is at least 1, since messages come with the friends who sent them",
    })
    .prefault({}),
  memory: upTo(policyLimits.memory),
  every: z.int().min(1).default(1),
  decide: z.custom<Policy["decide"]>((value) => typeof value === "function", "a function"),
});

/** A policy with every default filled in. */
export type CheckedPolicy = z.output<typeof policySchema>;
