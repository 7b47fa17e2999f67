import * as fc from 'fast-check';

/** What an arbitrary's `shrink` must answer. fast-check 5 takes the language's own iterators, and has no Stream. */
export function streamOf<T>(items: Generator<T>): fc.Stream<T> {
  const stream: typeof fc.stream | undefined = Reflect.get(fc, 'stream');
  return stream ? stream(items) : (items as unknown as fc.Stream<T>);
}
