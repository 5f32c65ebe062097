import type { LivePicture } from "enfilade/browser";

/** Each is so many a second. A picture is a new frame of the battle; a draw may only move on between two. */
export interface Rates {
  ticks: number;
  pictures: number;
  draws: number;
}

/** Counts what really reaches the screen, from the first picture that it is given. */
export class RateMeter {
  #first: { at: number; time: number } | null = null;
  #last = { at: 0, time: 0, tick: 0 };
  #pictures = 0;
  #draws = 0;

  add({ frame: { tick }, blend }: LivePicture): void {
    const now = { at: performance.now(), time: tick + blend, tick };
    if (this.#first) {
      this.#draws++;
      if (tick !== this.#last.tick) this.#pictures++;
    }
    this.#first ??= now;
    this.#last = now;
  }

  get seconds(): number {
    return this.#first ? (this.#last.at - this.#first.at) / 1000 : 0;
  }

  get rates(): Rates {
    const perSecond = (count: number) => count / (this.seconds || 1);
    const ticks = this.#last.time - (this.#first?.time ?? this.#last.time);
    return { ticks: perSecond(ticks), pictures: perSecond(this.#pictures), draws: perSecond(this.#draws) };
  }
}
