import type { Density, Frame, Scene } from "../engine/frame-types.js";
import type { Picture } from "../render/picture.js";
import { BufferPool } from "./buffer-pool.js";
import { EventBacklog, type RecentEvents } from "./event-backlog.js";
import type { BattleStatus, News, Wish } from "./messages.js";
import { Playout } from "./playout.js";
import { WishList } from "./wish-list.js";

export interface LivePicture extends Picture {
  survey: Frame;
  events: RecentEvents;
  blend: number;
}

/** The page's side of `FrameFeed`: it makes an even stream of pictures of the frames that come. */
export class PictureStream {
  // The first news brings all of these.
  scene!: Scene;
  #shown!: { serial: number; frame: Frame; survey: Frame };
  #status!: BattleStatus;
  readonly wishes: WishList;
  readonly #pool = new BufferPool();
  readonly #events = new EventBacklog(this.#pool);
  /** The densities of frames that have been replaced. The last picture may have one, so they wait for the next read. */
  readonly #retired: Density[] = [];
  readonly #playout = new Playout<News & { tick: number }>((news) => this.#show(news));

  constructor(tell: (wish: Wish) => void) {
    this.wishes = new WishList((wish) => tell({ ...wish, spare: this.#pool.drain() }));
  }

  receive(status = this.#status, news?: News): void {
    if (status.speed !== this.#status?.speed) this.#playout.forgetPace();
    this.#status = status;
    if (news) this.#playout.add({ ...news, tick: news.frame.tick }, performance.now());
    if (status.paused || news?.scene || news?.isAfterGap) this.#playout.flush();
  }

  read(): LivePicture {
    const now = performance.now();
    for (const { color } of this.#retired.splice(0)) this.#pool.give(color.buffer);
    const { paused, speed, tickMilliseconds } = this.#status;
    const wantedRate = (this.scene.tickRate * speed) / 1000;
    const guessedRate = Math.min(wantedRate, 1 / Math.max(tickMilliseconds, 0.01));
    const blend = paused ? 1 : this.#playout.advance(now, wantedRate, guessedRate);
    const { serial, frame, survey } = this.#shown;
    this.wishes.noteRead({ serial, tick: frame.tick }, now);
    return { scene: this.scene, frame, survey, events: this.#events.take(), blend, wishes: this.wishes };
  }

  #show({ serial, scene, frame, survey = this.#shown.survey, events }: News): void {
    if (scene) {
      this.scene = scene;
      this.#events.clear();
    }
    if (this.#shown?.frame.density) this.#retired.push(this.#shown.frame.density);
    this.#events.add(events);
    // A frame leaves out the units that a survey of its own tick has.
    const { tanks, missiles, packed } = survey;
    this.#shown = { serial, survey, frame: survey.tick === frame.tick ? { ...frame, tanks, missiles, packed } : frame };
  }
}
