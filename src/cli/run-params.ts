/** `run --param red.keepAway=16`, with which a row of a sweep can be fought again. */
import { InvalidArgumentError } from "commander";
import type { Policy } from "../engine/policies/api.js";
import { refuseIn, unknownName } from "../input/index.js";

export interface Param {
  holder: string;
  name: string;
  value: number;
}

export function addParam(text: string, params: Param[] = []): Param[] {
  const [, holder, name, value] = /^(.+)\.([^.=]+)=(\S+)$/.exec(text) ?? [];
  if (holder && name && Number.isFinite(Number(value))) return [...params, { holder, name, value: Number(value) }];
  throw new InvalidArgumentError("Expected NAME.PARAM=NUMBER, such as red.keepAway=16.");
}

export function checkParams(params: Param[], holders: string[]): void {
  for (const { holder } of params) {
    if (holders.includes(holder)) continue;
    refuseIn("--param", holders.length > 0 ? unknownName("policy", holder, holders) : `add --policy ${holder}=FILE`);
  }
}

export function paramsOf(
  holder: string,
  { params: defaults = {} }: Pick<Policy, "params">,
  params: Param[],
): Record<string, number> {
  const own = params.filter((param) => param.holder === holder);
  const names = Object.keys(defaults);
  for (const { name } of own) if (!names.includes(name)) refuseIn("--param", unknownName("parameter", name, names));
  return { ...defaults, ...Object.fromEntries(own.map(({ name, value }) => [name, value])) };
}
