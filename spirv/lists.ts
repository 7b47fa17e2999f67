// Plain loops in place of `Array.from` and `flatMap`, which V8 runs ten times slower.

export function times<T>(count: number, make: (at: number) => T): T[] {
  const items: T[] = [];
  for (let at = 0; at < count; at++) items.push(make(at));
  return items;
}

export function flatMapped<T, U>(items: readonly T[], partsOf: (item: T, at: number) => readonly U[]): U[] {
  const all: U[] = [];
  for (let at = 0; at < items.length; at++) {
    const parts = partsOf(items[at], at);
    for (let part = 0; part < parts.length; part++) all.push(parts[part]);
  }
  return all;
}
