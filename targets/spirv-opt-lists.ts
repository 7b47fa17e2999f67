// Draws the pass lists that spirv-opt is given.
import { times } from '../spirv/lists.ts';
import { Chooser, type RandomSource } from '../transformations/engine/generation/chooser.ts';
import type { Offer } from './spirv-opt-help.ts';
import { ARGUMENTS, COMMON_PASSES, FEEDERS, OPENING, withPreconditions } from './spirv-opt-passes.ts';
import type { Configuration, Effort } from './target.ts';

const LONGEST_LIST = 24;
const EXHAUSTIVE_LISTS = 24;
/** The other lists keep to the common passes, so that a rare one that often fails hides little. */
const LISTS_WITH_RARE_PASSES = 0.6;
const MOST_RARE_PASSES = 3;
const MAX_REDRAWS = 8;
const CHANCE_OF_AIMING = 0.7;
const CHANCE_OF_A_SWITCH = 0.1;

export class PassLists {
  private readonly choose: Chooser;

  constructor(
    random: RandomSource,
    private readonly offer: Offer,
    private readonly bias: Effort['passBias'] = {},
  ) {
    this.choose = new Chooser(random);
  }

  /** `guests` go into it at random places. */
  random(guests: readonly string[] = []): Configuration {
    const { choose, offer } = this;
    const passes = times(choose.between(1, LONGEST_LIST), () => this.spelt(this.oneOf(COMMON_PASSES)));
    const hasRare = offer.rare.length > 0 && choose.chance(LISTS_WITH_RARE_PASSES);
    const rare = hasRare ? times(choose.between(1, MOST_RARE_PASSES), () => this.oneOf(offer.rare)) : [];
    for (const pass of [...rare, ...guests]) passes.splice(choose.between(0, passes.length), 0, this.spelt(pass));
    const opening = choose.chance() ? OPENING.filter(() => choose.chance(0.8)) : [];
    const switches = offer.switches.filter(() => choose.chance(CHANCE_OF_A_SWITCH));
    return withPreconditions([...switches, ...opening, ...passes.flat()]);
  }

  /** One of the passes alone, one after the usual opening, and all of them among others. */
  aimedAt(passes: readonly string[]): Configuration[] {
    const one = (): Configuration => this.spelt(this.choose.oneOf(passes));
    const some = (): string[] => this.choose.shuffled(passes).slice(0, MOST_RARE_PASSES);
    return [
      withPreconditions(one()),
      withPreconditions([...OPENING, ...one()]),
      this.random(some()),
      this.random(some()),
    ];
  }

  /** For a module in which these passes have work: at most one list, or two for each pass if it `isThorough`. */
  forWork(passes: readonly string[], isThorough: boolean): Configuration[] {
    const { choose } = this;
    const offered = passes.filter((pass) => this.isOffered(pass));
    const opened = (pass: string): Configuration => withPreconditions([...OPENING, ...this.spelt(pass)]);
    if (isThorough) return offered.flatMap((pass) => [withPreconditions(this.spelt(pass)), opened(pass)]);
    if (offered.length === 0 || !choose.chance(CHANCE_OF_AIMING)) return [];
    const pass = choose.oneOf(offered);
    if (!choose.chance(this.bias?.[pass] ?? 1)) return [];
    return [choose.chance() ? opened(pass) : this.random([pass])];
  }

  /** Each pass by itself, and many random lists. */
  exhaustive(): Configuration[] {
    const alone = [...COMMON_PASSES, ...this.offer.rare].map((pass) => withPreconditions(this.spelt(pass)));
    return [...alone, ...times(EXHAUSTIVE_LISTS, () => this.random())];
  }

  /** With a few passes put in, taken out or moved. It has one of `kept`, if there are any. */
  varied(list: Configuration, kept: readonly string[]): Configuration {
    const { choose, offer } = this;
    const passes = [...list];
    const all = [...COMMON_PASSES, ...offer.rare, ...kept];
    if (kept.length > 0 && !passes.some((word) => kept.some((pass) => word.startsWith(pass))))
      passes.push(...this.spelt(choose.oneOf(kept)));
    for (let left = choose.between(1, 4); left > 0; left--) {
      const at = choose.below(passes.length);
      const mayGo = !kept.some((pass) => passes[at]?.startsWith(pass));
      const taken = mayGo && choose.chance(passes.length / (3 * LONGEST_LIST)) ? passes.splice(at, 1) : [];
      if (taken.length > 0 && choose.chance()) continue;
      passes.splice(choose.between(0, passes.length), 0, ...(taken.length > 0 ? taken : this.spelt(this.oneOf(all))));
    }
    return withPreconditions(passes);
  }

  private oneOf(passes: readonly string[]): string {
    const { choose, bias } = this;
    for (let left = MAX_REDRAWS; ; left--) {
      const pass = choose.oneOf(passes);
      if (left === 0 || choose.chance(bias?.[pass] ?? 1)) return pass;
    }
  }

  /** With an argument, and now and then after the passes that make work for it. */
  private spelt(pass: string): Configuration {
    const { choose } = this;
    const argument = Object.hasOwn(ARGUMENTS, pass) ? choose.oneOf(ARGUMENTS[pass]) : '';
    const feeders = Object.hasOwn(FEEDERS, pass) && choose.chance() ? FEEDERS[pass] : [];
    return [...feeders.filter((feeder) => this.isOffered(feeder)), argument ? `${pass}=${argument}` : pass];
  }

  private isOffered(pass: string): boolean {
    return COMMON_PASSES.includes(pass) || this.offer.rare.includes(pass);
  }
}
