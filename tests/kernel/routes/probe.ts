// Parts of the kernel that a battle only reaches through routes, exported for tests of their own.
import { ThreadScratch } from "../../../assembly/generated/layout";
import { flood } from "../../../assembly/routes/flood";

export { empty, offer, takeLeast } from "../../../assembly/routes/heap";

export function floodFirst(scratch: ThreadScratch): void {
  flood(scratch.routes.flood.first, scratch);
}
