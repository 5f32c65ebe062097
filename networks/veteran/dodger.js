// A sparring partner that always stands side on and dodges.
import { dodging, gaits, partner, pick } from "./sparring.js";

export default partner((draws) => ({
  gait: dodging(pick(gaits, draws[0]), 1.5 + 1.5 * draws[3]),
  distance: 0.3 + 0.7 * draws[2],
  leeway: pick([3, 6, 30], draws[8]),
  slant: 1.57,
  fleesAt: 0,
}));
