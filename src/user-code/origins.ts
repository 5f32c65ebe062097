/** The file behind each loaded policy, network or module of rewards. Code goes by its function, which outlasts a copy. */

export interface Origin {
  name: string;
  /** With all that it imports. */
  source: string;
}

const origins = new WeakMap<object, Origin>();

export const originOf = (loaded: object): Origin | undefined => origins.get(loaded);

export function noteOrigin<Loaded extends object>(loaded: Loaded, origin: Origin | undefined): Loaded {
  if (origin) origins.set(loaded, origin);
  return loaded;
}

/** For a function that stands in for another. */
export const passOrigin = <Wrapper extends object>(wrapped: object, wrapper: Wrapper): Wrapper =>
  noteOrigin(wrapper, originOf(wrapped));
