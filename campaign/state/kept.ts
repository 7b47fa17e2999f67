// The cases that a campaign keeps for their coverage, under `state/kept/`. Each file stands alone, and says what its
// case was the first to reach, so there is no index that a crash could leave out of step.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../case/digest.ts';
import type { PackedCase } from '../../case/packing.ts';
import { isFolder, listFolder } from '../../files/folders.ts';
import { makeFolder } from '../../files/write.ts';
import type { Find, Reach } from '../tasks.ts';
import type { CampaignFolder } from './folder.ts';
import { unlessDamaged } from './loading.ts';
import { seal, unseal } from './state.ts';

export interface KeptCase extends Reach, Pick<Find, 'donors'> {
  readonly case: PackedCase;
  /** Those of its features that are on edges which nothing had taken. */
  readonly onNewEdges: readonly number[];
  /** How many runs it took to find. */
  readonly rarity: number;
  readonly isTrimmed: boolean;
}

export interface KeptEntry extends Omit<KeptCase, 'case' | 'configuration' | 'donors'> {
  readonly name: string;
  readonly bytes: number;
  /** How often it has been a parent since the campaign was started or resumed. */
  picks: number;
}

export interface Bounds {
  readonly cases: number;
  readonly bytes: number;
}

const BOUNDS: Bounds = { cases: 4096, bytes: 128 * 2 ** 20 };

const keptPath = (campaign: string): string => join(campaign, 'state', 'kept');

/** The damaged ones are undefined. */
function* keptIn(campaign: string): Generator<[name: string, KeptCase | undefined]> {
  const path = keptPath(campaign);
  for (const name of isFolder(path) ? listFolder(path) : [])
    if (/^[\da-f]{16}\.json$/.test(name)) yield [name, unlessDamaged(() => unseal<KeptCase>(join(path, name)).content)];
}

/** The small and the rare come first. An edge that took n runs to find is taken by about one run in n. */
export function meritOf({ onNewEdges, rarity, bytes }: KeptEntry): number {
  return (onNewEdges.length > 0 ? 8 + Math.log2(onNewEdges.length) : 1) * Math.sqrt(rarity / bytes);
}

export class KeptCases {
  private readonly byName = new Map<string, KeptEntry>();
  private bytes = 0;

  constructor(
    private readonly folder: CampaignFolder,
    private readonly bounds = BOUNDS,
  ) {
    makeFolder(keptPath(folder.path));
    for (const [name, kept] of keptIn(folder.path)) {
      if (kept) this.index(name, kept, JSON.stringify(kept).length);
      else this.drop(name);
    }
  }

  get entries(): KeptEntry[] {
    return [...this.byName.values()];
  }

  get size(): number {
    return this.byName.size;
  }

  /** Takes over those of another campaign. */
  inherit(campaign: string): void {
    for (const [name, kept] of keptIn(campaign)) if (kept && !this.byName.has(name)) this.write(name, kept);
  }

  /** Undefined if it has been dropped, or is damaged. */
  read(name: string): KeptCase | undefined {
    const kept = this.byName.has(name) ? unlessDamaged(() => unseal<KeptCase>(this.pathOf(name)).content) : undefined;
    if (!kept) this.drop(name);
    return kept;
  }

  /** A `name` that is there already is replaced. */
  write(name: string | undefined, kept: KeptCase): void {
    const file = name ?? `${digestOf([kept.target, kept.build, kept.features])}.json`;
    const text = seal(kept);
    this.folder.write(this.pathOf(file), text);
    this.index(file, kept, text.length);
    while (this.size > this.bounds.cases || this.bytes > this.bounds.bytes)
      this.drop(this.entries.reduce((worst, entry) => (meritOf(entry) < meritOf(worst) ? entry : worst)).name);
  }

  drop(name: string): void {
    this.bytes -= this.byName.get(name)?.bytes ?? 0;
    this.byName.delete(name);
    rmSync(this.pathOf(name), { force: true });
  }

  private pathOf(name: string): string {
    return join(keptPath(this.folder.path), name);
  }

  private index(name: string, { case: _, configuration: __, donors: ___, ...facts }: KeptCase, bytes: number): void {
    const before = this.byName.get(name);
    this.bytes += bytes - (before?.bytes ?? 0);
    this.byName.set(name, { ...facts, name, bytes, picks: before?.picks ?? 0 });
  }
}
