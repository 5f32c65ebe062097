/** Sweeps of rules 1 dealt out single runs, not whole seeds. A report on one names the shards that are missing by this. */
export const shardIndexUnderRules1 = (run: number, count: number) => ((run - 1) % count) + 1;
