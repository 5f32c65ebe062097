// Runs on every JavaScript engine, so it imports nothing and is handed the library.

async function startPinned(enfilade, { scenario, tanks }, threads) {
  const loaded = await enfilade.loadScenario(scenario);
  return enfilade.createBattle(tanks === null ? loaded : enfilade.scaleScenario(loaded, tanks), { threads });
}

export async function hashPinned(enfilade, pin, threads) {
  const battle = await startPinned(enfilade, pin, threads);
  battle.step(pin.ticks);
  const hash = battle.hash();
  battle.dispose();
  return hash;
}

/** For each pin: the hash of a recorded run, and of the same battle carried on from its recording. */
export async function recordPinned(enfilade, pins, threads) {
  const results = {};
  for (const pin of pins) {
    const battle = await startPinned(enfilade, pin, threads);
    const pieces = [];
    const recorder = enfilade.recordBattle(battle, (piece) => pieces.push(piece), { keyframeEvery: pin.ticks - 50 });
    battle.step(pin.ticks);
    recorder.finish();
    const playback = await enfilade.playRecording(Uint8Array.from(pieces.flatMap((piece) => [...piece])), { threads });
    await playback.seek(pin.ticks - 20);
    const fork = await playback.fork();
    fork.step(20);
    results[pin.scenario] = { run: battle.hash(), forked: fork.hash() };
    for (const user of [battle, playback, fork]) user.dispose();
  }
  return results;
}
