// What one build of spirv-opt offers, by its help.
import { ALIASES, ARGUMENTS, COMMON_PASSES, UNLISTED_PASSES } from './spirv-opt-passes.ts';
import type { Configuration } from './target.ts';

/** Words that set something for the whole call, wherever they stand. */
export const OPTION =
  /^--(?:target-env|preserve-|max-id-bound|skip-|relax-(?!float)|before-hlsl|[\w-]+-layout$|validate-after-all|print-all|time-report|loop-peeling-threshold|version|help)/;

/** The help lists the passes of a recipe by their own names, which for these are not their flags. */
const FLAG_OF_NAME: Readonly<Record<string, readonly string[]>> = {
  'remove-unused-interface-variables-pass': ['--remove-unused-interface-variables'],
  'interp-fixup': ['--interpolate-fixup'],
  'dedupe-interlock-invocation': [],
};

export interface Offer {
  /** The passes beyond the common ones that need no argument from the user. */
  readonly rare: readonly string[];
  /** Those that work only with one. */
  readonly wanting: readonly string[];
  /** The switches that are safe to vary. */
  readonly switches: readonly string[];
}

export const NO_OFFER: Offer = { rare: [], wanting: [], switches: [] };

export class Help {
  constructor(private readonly text: string) {}

  /** The passes that `-O` or the like stands for. */
  passesOf(recipe: string): Configuration {
    const list = new RegExp(`^  ${recipe}\\n(?: {3}.*\\n)+((?:\\t\\t.+\\n)+)`, 'm').exec(this.text)?.[1];
    return list?.match(/\S+/g)?.flatMap((name) => FLAG_OF_NAME[name] ?? `--${name}`) ?? [recipe];
  }

  /** `name` is a flag without its dashes. */
  mentions(name: string): boolean {
    return new RegExp(`^(?: {2}--|\\t\\t)${name}(?![\\w-])`, 'm').test(this.text);
  }

  /** `takes` answers whether the program accepts these words as flags. */
  async offer(takes: (words: readonly string[]) => Promise<boolean>): Promise<Offer> {
    const listed = [...this.text.matchAll(/^ {1,4}(--[a-z][a-z\d-]*)(=| ["<])?/gm)];
    if (listed.length === 0) return NO_OFFER;
    const passes = listed.filter(([, flag]) => !OPTION.test(flag) && ![...COMMON_PASSES, ...ALIASES].includes(flag));
    const ready = passes.filter(([, flag, argument]) => !argument || flag in ARGUMENTS).map(([, flag]) => flag);
    const candidates = [...new Set([...ready, ...UNLISTED_PASSES])];
    const sift = async (flags: readonly string[]): Promise<readonly string[]> => {
      if (await takes(flags.map((flag) => (flag in ARGUMENTS ? `${flag}=${ARGUMENTS[flag][0]}` : flag)))) return flags;
      const half = flags.length >> 1;
      return half === 0 ? [] : [...(await sift(flags.slice(0, half))), ...(await sift(flags.slice(half)))];
    };
    const rare = await sift(candidates);
    return {
      rare,
      wanting: passes.map(([, flag]) => flag).filter((flag) => !rare.includes(flag)),
      switches: listed.map(([, flag]) => flag).filter((flag) => flag.startsWith('--preserve-')),
    };
  }
}
