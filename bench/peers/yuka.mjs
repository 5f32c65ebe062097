// Yuka's own parts for the job: vehicles with wander steering in a cell partition, and `Vision` for the cone.
// Vision tests every obstacle that it is given, with no index, so walls are left out rather than made to look slow.
import { CellSpacePartitioning, EntityManager, Vehicle, Vision, WanderBehavior } from "yuka";

const RANGE = 30;

export function yukaMelee(battle) {
  const { x, y, heading, team } = battle.tanks;
  const { columns, cellSize } = battle.scene().ground;
  const side = columns * cellSize;
  const cells = Math.ceil(side / RANGE);
  const manager = new EntityManager();
  manager.spatialIndex = new CellSpacePartitioning(side, 1, side, cells, 1, cells);

  const vehicles = Array.from(x.keys(), (id) => {
    const vehicle = new Vehicle();
    vehicle.position.set(x[id] - side / 2, 0, y[id] - side / 2);
    vehicle.rotation.fromEuler(0, Math.PI / 2 - heading[id], 0);
    vehicle.velocity.set(1.5 * Math.cos(heading[id]), 0, 1.5 * Math.sin(heading[id]));
    vehicle.steering.add(new WanderBehavior());
    const vision = Object.assign(new Vision(vehicle), { range: RANGE, fieldOfView: (2 * Math.PI) / 3 });
    Object.assign(vehicle, {
      maxSpeed: 1.5,
      updateNeighborhood: true,
      neighborhoodRadius: RANGE,
      vision,
      team: team[id],
      sees: null,
    });
    manager.add(vehicle);
    return vehicle;
  });

  return {
    work: "cell partition, nearest enemy by `Vision` and wander steering; no walls, pushing or weapons",
    seeing: () => vehicles.filter((vehicle) => vehicle.sees).length,
    step() {
      manager.update(1 / 60);
      for (const vehicle of vehicles) {
        let bound = Infinity;
        vehicle.sees = null;
        for (const other of vehicle.neighbors) {
          if (other.team === vehicle.team) continue;
          const gap = vehicle.position.squaredDistanceTo(other.position);
          if (gap >= bound || !vehicle.vision.visible(other.position)) continue;
          bound = gap;
          vehicle.sees = other;
        }
      }
    },
  };
}
