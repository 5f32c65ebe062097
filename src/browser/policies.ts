/** A policy runs in the battle's worker, which tells the page as each call starts and ends, so that a hang is seen. */
import type { Policy } from "../engine/policies/api.js";
import { compilePolicy } from "../lab/policies/compile.js";

/** The tick is null while its module is being run. */
export type PolicyCall = { name: string; tick: number | null };

const PATIENCE_SECONDS = 5;
/** After the page itself has been held up, the end of a call may still be waiting among its messages. */
const LAST_LOOK_MILLISECONDS = 200;

/** The worker's side. */
export async function compileWatched(
  name: string,
  source: string,
  tell: (call: PolicyCall | null) => void,
): Promise<Policy> {
  function during<Result>(tick: number | null, work: () => Result): Result {
    tell({ name, tick });
    try {
      return work();
    } finally {
      tell(null);
    }
  }
  const policy = await during(null, () => compilePolicy(source, name));
  return { ...policy, decide: (decision) => during(decision.tick, () => policy.decide(decision)) };
}

/** The page's side: gives the function to pass the worker's reports to. */
export function watchForHangs(onHang: (reason: string) => void): (call: PolicyCall | null) => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return (call) => {
    clearTimeout(timer);
    if (!call) return;
    const when = call.tick === null ? "while loading" : `at tick ${call.tick}`;
    const reason = `The policy ${JSON.stringify(call.name)} failed ${when}: it gave no answer in ${PATIENCE_SECONDS} s`;
    timer = setTimeout(() => {
      timer = setTimeout(() => onHang(reason), LAST_LOOK_MILLISECONDS);
    }, 1000 * PATIENCE_SECONDS);
  };
}
