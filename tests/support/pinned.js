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

/** The FNV-1a digest of each short training's file. Between them they reach all of the trainer's arithmetic. */
export async function trainPinned(enfilade, threads) {
  const brief = {
    steps: 3000,
    batch: 1000,
    minibatch: 500,
    roundSteps: 1,
    hidden: [20, 12],
    scoreEpisodes: 0,
    threads,
  };
  const runs = {
    continuous: [
      "kite-v1",
      { memory: 3, environment: { battles: 4, every: 6, observe: { enemies: 2, friends: 2, radio: 2 } } },
    ],
    discrete: [
      "even-v1",
      {
        activation: "relu",
        environment: { battles: 3, every: 10, control: "all", actions: "discrete", opponent: "policy" },
      },
    ],
  };
  const digests = {};
  for (const [name, [task, options]] of Object.entries(runs)) {
    const { network } = await enfilade.train(task, { ...brief, ...options });
    const digest = enfilade.writeNetwork(network).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
    digests[name] = (digest >>> 0).toString(16).padStart(8, "0");
  }
  return digests;
}
