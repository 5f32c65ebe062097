// Rewards in which each tank has a stake in its neighbours'. In a large army the team's mean says nothing of one tank's
// part, and on its own rewards alone each learns to hide behind the next.
const SQUARE = 20;

export const withStake = (stake) => ({
  reward({ count, rewards, ids, acted, battle, tick }) {
    const { x, y } = battle.tanks;
    // The squares drift, so that no line on the ground parts two neighbours for long.
    const along = (place) => Math.floor((place + ((7.3 * tick) % SQUARE)) / SQUARE);
    const squares = new Map();
    for (let agent = 0; agent < count; agent++) {
      if (!acted[agent]) continue;
      const key = 4096 * along(x[ids[agent]]) + along(y[ids[agent]]);
      if (squares.has(key)) squares.get(key).push(agent);
      else squares.set(key, [agent]);
    }
    for (const agents of squares.values()) {
      const sum = agents.reduce((total, agent) => total + rewards[agent], 0);
      for (const agent of agents) rewards[agent] += (stake * (sum - rewards[agent])) / Math.sqrt(agents.length);
    }
  },
});

export default withStake(0.6);
