// A sparring partner that always closes to where no shot can be dodged.
import { partner } from "./sparring.js";

export default partner((draws) => ({
  distance: 0.3 * draws[2],
  slant: 1.57 * draws[3] ** 2,
  waits: false,
  fleesAt: 0,
}));
