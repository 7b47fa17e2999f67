import type { Capability } from './enums.generated.ts';
import table from './implied-capabilities.generated.json' with { type: 'json' };

const implications: Readonly<Record<number, readonly Capability[] | undefined>> = table;

/** The capabilities, and all that declaring them declares too. */
export function withImplied(named: readonly Capability[]): ReadonlySet<Capability> {
  const all = new Set(named);
  for (const capability of all) for (const implied of implications[capability] ?? []) all.add(implied);
  return all;
}
