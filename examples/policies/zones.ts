// The three zones of Couzin, Krause, James, Ruxton and Franks (2002): turn away from any friend that is too near, and
// otherwise line up with those a little farther off, and draw toward those beyond them.
import { atan2, cos, type Policy, sin } from "enfilade";

export default {
  /** The zones' widths, from the inside out; the field of view in degrees; and the most that a turn strays, in radians. */
  params: { repulsion: 1, alignment: 2, attraction: 14, view: 270, noise: 0.09 },
  observe: { friends: 32 },
  decide({ count, obs: { self, friends }, orders, params, random, types, tickRate }) {
    const aligns = params.repulsion + params.alignment;
    const attracts = aligns + params.attraction;
    const edgeOfView = cos((params.view * Math.PI) / 360);
    for (let i = 0; i < count; i++) {
      const heading = self.heading[i];
      const [aheadX, aheadY] = [cos(heading), sin(heading)];
      const away = { x: 0, y: 0 };
      const along = { x: 0, y: 0 };
      const toward = { x: 0, y: 0 };
      for (let friend = i * friends.size; friend < (i + 1) * friends.size && friends.present[friend]; friend++) {
        const distance = friends.distance[friend];
        const [x, y] = [friends.dx[friend] / distance, friends.dy[friend] / distance];
        if (distance === 0 || distance > attracts || x * aheadX + y * aheadY < edgeOfView) continue;
        if (distance < params.repulsion) add(away, -x, -y);
        else if (distance < aligns) add(along, cos(friends.heading[friend]), sin(friends.heading[friend]));
        else add(toward, x, y);
      }
      if (along.x || along.y) add(along, aheadX, aheadY);
      const wanted = away.x || away.y ? away : add(unit(along), unit(toward).x, unit(toward).y);
      const error =
        (wanted.x || wanted.y ? atan2(wanted.y, wanted.x) - heading : 0) + params.noise * (2 * random(i) - 1);
      orders.turn[i] = (atan2(sin(error), cos(error)) * tickRate) / types[self.type[i]].turnRate;
      orders.throttle[i] = 1;
    }
  },
} satisfies Policy;

type Vector = { x: number; y: number };

function add(sum: Vector, x: number, y: number): Vector {
  sum.x += x;
  sum.y += y;
  return sum;
}

function unit({ x, y }: Vector): Vector {
  const length = Math.sqrt(x * x + y * y) || 1;
  return { x: x / length, y: y / length };
}
