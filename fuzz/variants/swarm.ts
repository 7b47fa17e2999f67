import { InputError } from '../../files/input-error.ts';
import { FIRST_OWN_NUMBER, infoOf, type Kind } from '../../proto/schema.ts';
import type { Transformation } from '../../transformations/engine/contract.ts';
import type { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { transformations } from '../../transformations/registry.ts';
import type { Guidance } from '../guidance.ts';

export interface KindSelection {
  /** Only these kinds are proposed; the enabling steps that they take come along. */
  readonly only?: readonly Kind[] | undefined;
  /** These kinds never occur. */
  readonly except?: readonly Kind[] | undefined;
  /** Only what spirv-fuzz can replay. */
  readonly portable?: boolean | undefined;
  /** Every variant uses every kind, in place of a random subset. */
  readonly allKinds?: boolean | undefined;
}

/** The share of the kinds that a variant uses. Leaving kinds out lets the others pile up, and unmasks rarer bugs. */
const SHARES = [0.1, 0.2, 0.35, 0.6];

/**
 * The fixed share of variants that may use a kind which hides other bugs. Several passes of spirv-opt leave a module
 * alone if it has a decoration group. This share gives one to about 1 variant in 100.
 */
const RARE: { readonly [K in Kind]?: number } = { group_decoration: 0.03 };

/** The kinds that one variant uses, with their weights. */
export class Swarm {
  private readonly thresholds: number[] = [];
  private total = 0;

  constructor(
    private readonly choose: Chooser,
    private readonly members: readonly Transformation[],
  ) {
    for (const { weight } of members) {
      this.total += weight * choose.between(1, 4);
      this.thresholds.push(this.total);
    }
  }

  find(kind: Kind): Transformation | undefined {
    for (const member of this.members) if (member.kind === kind) return member;
    return undefined;
  }

  draw(): Transformation | undefined {
    const { thresholds } = this;
    const point = this.choose.fraction() * this.total;
    let low = 0;
    let high = thresholds.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (thresholds[middle] > point) high = middle;
      else low = middle + 1;
    }
    return this.members[low];
  }
}

function selectKinds({ only, except, portable }: KindSelection): Transformation[] {
  return transformations.filter(
    ({ kind }) =>
      (!only || only.includes(kind)) &&
      !except?.includes(kind) &&
      !(portable && infoOf(kind).number >= FIRST_OWN_NUMBER),
  );
}

/** Whether a kind is asked for by name that holds only on fixed inputs. */
export function needsPinnedInputs({ only }: KindSelection): boolean {
  return only !== undefined && selectKinds({ only }).some((kind) => kind.needsPinnedInputs);
}

/** Throws if the options contradict one another. */
export function checkSelection(selection: KindSelection): void {
  const allowed = selectKinds(selection).map(({ kind }) => kind);
  const lost = selection.only?.find((kind) => !allowed.includes(kind));
  if (lost === undefined) return;
  throw new InputError(
    `${lost} is asked for, but is ${selection.except?.includes(lost) ? 'also excepted' : 'not a kind that spirv-fuzz can replay'}`,
  );
}

export function drawSwarm(
  choose: Chooser,
  selection: KindSelection,
  isPinned: boolean,
  bias?: Guidance['bias'],
): Swarm {
  const allowed = selectKinds(selection).filter(({ needsPinnedInputs }) => isPinned || !needsPinnedInputs);
  if (selection.only || selection.allKinds) return new Swarm(choose, allowed);
  const share = choose.oneOf(SHARES);
  const members = allowed.filter(({ kind }) => choose.chance(RARE[kind] ?? share * (bias?.[kind] ?? 1)));
  return new Swarm(choose, members.length > 0 ? members : allowed);
}
