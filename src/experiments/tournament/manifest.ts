/**
 * What a tournament is, as stored in `tournament.json`. Each pairing is a sweep in a folder of its own, named by what its
 * two entrants are, so it stands whoever else enters.
 */
import { join } from "node:path";
import * as z from "zod";
import { readVersioned } from "../sweep/folder.js";

export const TOURNAMENT = "tournament.json";
export const TOURNAMENT_FORMAT = 1;
export const GAMES = "games";
export const MOST_ENTRANTS = 64;

const entrantSchema = z.object({
  /** As the user wrote it. */
  name: z.string(),
  /** Part of a folder's name: a behaviour, or a file's name and the start of its digest. */
  id: z.string().regex(/^[a-z0-9-]{1,64}$/),
});

const tournamentSchema = z.object({
  format: z.literal(TOURNAMENT_FORMAT),
  source: z.string(),
  seeds: z.int().min(1),
  entrants: z.array(entrantSchema).min(2).max(MOST_ENTRANTS),
});

export type Entrant = z.output<typeof entrantSchema>;
export type Tournament = z.output<typeof tournamentSchema>;

export interface Pairing {
  /** Places among the entrants. The first has the first team in its sweep's first cell, and the second in its second. */
  pair: [number, number];
  /** From the tournament's folder. */
  folder: string;
}

/** In the order of their ids, so that the order on the command line changes nothing. */
export function pairingsOf({ entrants }: Tournament): Pairing[] {
  return entrants.flatMap((one, first) =>
    entrants.flatMap((other, second): Pairing[] =>
      one.id < other.id ? [{ pair: [first, second], folder: join(GAMES, `${one.id}_${other.id}`) }] : [],
    ),
  );
}

/** Undefined if the folder has none. */
export const readTournament = (folder: string) =>
  readVersioned(join(folder, TOURNAMENT), TOURNAMENT_FORMAT, tournamentSchema);
