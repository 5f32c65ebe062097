/** One WebAssembly memory with its kernel and helper threads. Any number of battles can live in it. */
import { inflateSync, strToU8 } from "fflate";
import { kernelBase64 } from "../generated/embedded.js";
import { instantiate, type Kernel } from "../kernel.js";
import { roundUp } from "../layout/record.js";
import { WORKSPACE_BYTES } from "../layout/workspace.js";
import { WorkerPool } from "../threads/worker-pool.js";
import { Allocator, type Block } from "./allocator.js";

const PAGE = 65_536;
const MOST_PAGES = 65_536;
const MEGABYTE = 1 << 20;

/** The first page holds the kernel's constants. Then comes the leading thread's workspace. */
const RESERVED = roundUp(PAGE + WORKSPACE_BYTES, PAGE);

/** Small battles go on sharing a memory until it is this large, or half of what it may be. */
const SHARED_BYTES = 512 * MEGABYTE;

let compiled: Promise<WebAssembly.Module> | undefined;
let shared: Promise<Machine> | undefined;

/** A shared memory reserves address space for its maximum at once. Where that is scarce, a process can ask for less. */
function mostPages(): number {
  // Deno would need a permission to read it.
  const megabytes = "Deno" in globalThis ? 0 : Number(globalThis.process?.env?.ENFILADE_MEMORY_MB);
  return megabytes >= 1 ? Math.min(Math.floor((megabytes * MEGABYTE) / PAGE), MOST_PAGES) : MOST_PAGES;
}

function refusedBySystem(what: string, cause: unknown): RangeError {
  const advice = globalThis.process
    ? "If `ulimit -v` is set, raise it, or start Node with --disable-wasm-trap-handler and a lower ENFILADE_MEMORY_MB"
    : "Close other battles or tabs";
  return new RangeError(`Out of memory: the system has no memory or address space left for ${what}. ${advice}`, {
    cause,
  });
}

/** Some devices refuse to reserve much address space for a shared memory, but grant less. */
function createMemory(maximum = mostPages()): { memory: WebAssembly.Memory; maximum: number } {
  try {
    return { memory: new WebAssembly.Memory({ initial: RESERVED / PAGE, maximum, shared: true }), maximum };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    if (maximum > 1024) return createMemory(Math.floor(maximum / 2));
    throw refusedBySystem("another battle", error);
  }
}

export class Machine {
  /** For each table's address, what gives it room for that many rows. */
  readonly growers = new Map<number, (rows: number) => void>();
  /** Replaced whenever the memory grows. */
  data: DataView;
  pool: WorkerPool | undefined;

  readonly #allocator = new Allocator(RESERVED);
  /** Memory from here up has never been handed out, so it is still zero and need not be touched. */
  #untouched = RESERVED;

  private constructor(
    readonly kernel: Kernel,
    readonly module: WebAssembly.Module,
    readonly memory: WebAssembly.Memory,
    private readonly maximum: number,
  ) {
    this.data = new DataView(memory.buffer);
  }

  static async create(threads: number): Promise<Machine> {
    compiled ??= WebAssembly.compile(inflateSync(strToU8(atob(kernelBase64), true)) as BufferSource);
    const module = await compiled;
    const { memory, maximum } = createMemory();
    const kernel = await instantiate(module, memory, PAGE, (table, rows) => machine.growers.get(table >>> 0)?.(rows));
    const machine: Machine = new Machine(kernel, module, memory, maximum);
    if (threads > 1) {
      const workspaces = machine.createWorkspaces(threads - 1);
      machine.pool = await WorkerPool.start(
        workspaces,
        module,
        memory,
        machine.allocate(WorkerPool.sizeFor(threads)).address,
      );
    }
    return machine;
  }

  /** The one-thread machine that small battles share, since a page can hold only so many memories. */
  static async shared(): Promise<Machine> {
    const current = shared;
    const machine = await current?.catch(() => undefined);
    if (machine && machine.data.byteLength < Math.min(SHARED_BYTES, (machine.maximum * PAGE) / 2)) return machine;
    if (shared === current || !shared) shared = Machine.create(1);
    return shared;
  }

  /** The bytes that can still be handed out. */
  get room(): number {
    return this.maximum * PAGE - this.#allocator.top;
  }

  /** For that many helper threads. */
  createWorkspaces(count: number): number[] {
    return Array.from({ length: count }, () => this.allocate(WORKSPACE_BYTES).address);
  }

  /** Zeroed memory. */
  allocate(bytes: number): Block {
    const block = this.#allocator.take(bytes);
    const end = block.address + block.size;
    try {
      if (end > this.data.byteLength) this.#growTo(end);
    } catch (cause) {
      this.#allocator.giveBack(block);
      const [needed, limit] = [end, this.maximum * PAGE].map((size) => Math.ceil(size / MEGABYTE));
      if (end <= this.maximum * PAGE) throw refusedBySystem(`the ${needed} MB that the battle needs`, cause);
      const why =
        mostPages() < MOST_PAGES ? " under `ulimit -v` or ENFILADE_MEMORY_MB; raise that, or run fewer jobs" : "";
      const message = `Out of memory: the battle needs ${needed} MB, and at most ${limit} MB can be had${why}`;
      throw new RangeError(message, { cause });
    }
    this.bytes(block.address, Math.max(0, Math.min(end, this.#untouched) - block.address)).fill(0);
    this.#untouched = Math.max(this.#untouched, end);
    return block;
  }

  free(block: Block): void {
    this.#allocator.giveBack(block);
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.data.buffer, address, length);
  }

  #growTo(end: number): void {
    const pages = this.data.byteLength / PAGE;
    const wanted = Math.max(Math.ceil(end / PAGE), Math.min(Math.ceil(pages * 1.25), this.maximum));
    const grow = () => {
      this.memory.grow(wanted - pages);
      this.data = new DataView(this.memory.buffer);
    };
    if (this.pool) this.pool.outsideKernel(wanted, grow);
    else grow();
  }
}
