/** What the layers share: the context, the uniforms of a draw, and the way a sprite command is made. */

import type REGL from "regl";
import { MOTION_STEPS } from "../engine/frame-types.js";
import { buildingKinds } from "../scenario/names.js";
import { type WeaponTraits, weaponTraits } from "../scenario/weapon-traits.js";
import type { Camera } from "./camera.js";
import { LIFT, type Picture } from "./picture.js";
import common from "./shaders/common.glsl?raw";
import paint from "./shaders/paint.glsl?raw";
import sprite from "./shaders/sprite.glsl?raw";
import type { DrawStats } from "./stats.js";

export interface Gpu {
  regl: REGL.Regl;
  /** Counted up by whatever draws or uploads. */
  stats: DrawStats;
  /** The corners of a quad from -1 to 1, as a strip. */
  corners: REGL.Buffer;
}

export interface Shot extends Picture {
  camera: Camera;
  /** Seconds of battle. */
  time: number;
  /** Whether a tank is large enough on screen to be drawn in full, as a quad. */
  close: boolean;
  /** How strongly single tanks are drawn, from 0 to 1. Their density makes up the rest. */
  dots: number;
  showsLosses: boolean;
  /** The ids of the tanks to ring. */
  highlighted: ArrayLike<number>;
}

/** A layer lasts as long as one scene on one context. */
export interface Layer {
  draw(shot: Shot): void;
  destroy(): void;
}

const numberNames = (names: readonly string[]) =>
  names.map((name, index) => `const float ${name.replace(/[A-Z]/g, "_$&").toUpperCase()} = ${index}.0;`);

/** A function from a weapon's kind to some of its traits. */
function traitLookup(name: string, read: (traits: WeaponTraits) => (number | boolean)[]): string {
  const values = Object.values(weaponTraits).map((traits) => `vec3(${read(traits).map(Number).join(", ")})`);
  const cases = values.map((value, kind) => `kind == ${kind}.0 ? ${value} : `);
  return `vec3 ${name}(float kind) { return ${cases.join("")}vec3(0); }`;
}

/** The constants that shaders share with the rest of the program. */
const constants = [
  "precision highp float;",
  `const float LIFT = ${LIFT};`,
  `const float MOTION_STEPS = ${MOTION_STEPS}.0;`,
  traitLookup("sizeOf", ({ look }) => [look.width, look.pixels, look.trail]),
  traitLookup("styleOf", ({ look, carrier }) => [look.shape === "tracer", look.shape === "winged", carrier !== "tank"]),
  ...numberNames([...buildingKinds, "flag"]),
].join("\n");

const vertexShader = (source: string, defines = "") => [defines, constants, common, sprite, source].join("\n");
export const fragmentShader = (source: string, defines = "") => [defines, constants, common, paint, source].join("\n");

interface SpriteProgram {
  /** Instanced quads; points, which cost far less when there are very many; or one quad alone. */
  shape: "quads" | "points" | "sheet";
  vert: string;
  frag: string;
  /** Preprocessor names to define, which choose a variant of the shaders. */
  variant?: string[];
  attributes: Record<string, REGL.AttributeConfig>;
  uniforms?: REGL.DrawConfig["uniforms"];
  depth?: boolean;
}

/** Whether this GPU can draw a point of that radius, in world units. Some stop at 63 pixels, and many at 255. */
export function fitsPoint({ regl }: Gpu, { zoom, viewport }: Camera, radius: number): boolean {
  const [, largest] = regl.limits.pointSizeDims as unknown as [number, number];
  return (2 * radius * zoom * regl._gl.drawingBufferWidth) / viewport[0] <= largest;
}

export type DrawSprites = (count: number) => void;

export function spriteCommand({ regl, stats, corners }: Gpu, program: SpriteProgram): DrawSprites {
  const quads = program.shape === "quads";
  const defines = [program.shape, ...(program.variant ?? [])].map((name) => `#define ${name.toUpperCase()}`).join("\n");
  const perSprite = Object.entries(program.attributes).map(([name, layout]) => [name, { ...layout, divisor: +quads }]);
  const count = regl.prop<{ count: number }, "count">("count");
  const command = regl({
    vert: vertexShader(program.vert, defines),
    frag: fragmentShader(program.frag, defines),
    attributes: { ...Object.fromEntries(perSprite), ...(program.shape !== "points" && { corner: corners }) },
    uniforms: program.uniforms ?? {},
    depth: { enable: program.depth ?? false, func: "lequal" },
    // Colours are premultiplied, so a sprite adds light by giving colour without alpha.
    blend: { enable: true, func: { src: "one", dst: "one minus src alpha" } },
    ...(program.shape === "points" ? { primitive: "points", count } : { primitive: "triangle strip", count: 4 }),
    ...(quads && { instances: count }),
  });
  return (sprites) => {
    if (sprites === 0) return;
    stats.drawCalls++;
    command({ count: sprites });
  };
}
