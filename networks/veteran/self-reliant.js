// In a small battle the team's own return already ties a tank to its friends.
import { withStake } from "./neighbourly.js";

export default withStake(0.3);
