import type { Module } from '../../spirv/module.ts';
import { hideAllConstants } from './ablation.ts';
import {
  ablated,
  CARRIERS,
  distinct,
  type Essence,
  Experiments,
  type Laboratory,
  labelOf,
  type Part,
} from './experiments.ts';
import { CONSTANT, codeOf, familyOfName, isPlumbing, nameOf } from './instruction-names.ts';
import { operandsOf } from './pattern.ts';
import { cutGreedily, type ModuleTest } from './probing.ts';
import { MOVED, NOTHING, type Rewrite } from './rewrites.ts';

/** A compiler that changes more than this in a reduced module is restructuring it, and no one change stands for that. */
const MAX_REWRITES = 4;

const isSignSwap = (name: string, other: string): boolean =>
  name !== other && name.replace(/[SU](?=[A-Z])/, '') === other.replace(/[SU](?=[A-Z])/, '');

/** The change that the others follow from: a fold of constants, one that leaves something in its place, or else the last to go. */
function mainRewrite(module: Module, rewrites: readonly Rewrite[]): Rewrite | undefined {
  const telling = rewrites.filter(({ site }) => site.block && !isPlumbing(nameOf(module, site)));
  const choices = telling.length > 0 ? telling : rewrites;
  const isFold = ({ site, becomes }: Rewrite): boolean =>
    becomes === NOTHING &&
    site.typeId !== 0 &&
    operandsOf(module, site).every((operand) => nameOf(module, operand) === CONSTANT);
  return choices.find(isFold) ?? choices.find(({ becomes }) => becomes !== NOTHING) ?? choices.at(-1);
}

/** For a compiler that is seen to change little. The experiments ask whether it still makes that change, so they need no values. */
export async function essenceOfRewrite(smallest: Uint32Array, lab: Laboratory): Promise<Essence | undefined> {
  const reduced = await cutGreedily(smallest, hideAllConstants, lab.fails);
  const seen = await lab.rewritesOf(reduced);
  const main = seen && seen.rewrites.length <= MAX_REWRITES ? mainRewrite(seen.module, seen.rewrites) : undefined;
  if (!seen || !main) return undefined;
  const ownName = nameOf(seen.module, main.site);
  const find = async (words: Uint32Array, name = ownName): Promise<Rewrite | undefined> => {
    const { module, rewrites = [] } = (await lab.rewritesOf(words)) ?? {};
    const alike = rewrites.filter(({ site }) => site.id === main.site.id && nameOf(module as Module, site) === name);
    return alike.find(({ becomes }) => becomes === main.becomes) ?? alike[0];
  };
  const persists: ModuleTest = async (words) => (await find(words))?.becomes === main.becomes;
  const words = await ablated(reduced, persists);
  const experiments = new Experiments(words, lab);
  const { module } = experiments;
  const found = (await find(words))?.site;
  const code = [
    ...new Set([
      ...codeOf(module),
      ...module.globals.toArray(),
      ...module.annotations.toArray(),
      ...module.executionModes.toArray(),
    ]),
  ];
  const root = code.find(
    ({ id, opcode, operands }) => found?.id === id && found.opcode === opcode && `${operands}` === `${found.operands}`,
  );
  if (!root) return undefined;

  const constants = await experiments.constantsOf(root, persists);
  const becomes = [main.becomes];
  const isKin = (other: string): boolean =>
    other === main.becomes || (familyOfName(other) ?? 0) === familyOfName(main.becomes);
  const accepts = (rewrite: Rewrite | undefined, fits: (other: string) => boolean): boolean =>
    rewrite !== undefined && fits(rewrite.becomes) && becomes.push(rewrite.becomes) > 0;
  // Rules for `x + 0` and `x * 0` are two, although both leave nothing. One that folds constants or turns comparisons is one.
  const operands = operandsOf(module, root);
  const isIdentity =
    main.becomes === NOTHING && constants < 2 && operands.every((at) => !at.block || isPlumbing(nameOf(module, at)));
  const isComparison = familyOfName(ownName)?.endsWith('comparison');
  const heart = await experiments.partOf(root, async (candidate, name) =>
    accepts(await find(candidate, name), (other) => {
      if (main.becomes === ownName) return other === name;
      if (isSignSwap(ownName, main.becomes)) return isSignSwap(name, other);
      return isComparison ? isKin(other) : other === main.becomes && !isIdentity;
    }),
  );
  const parts: Part[] = [];
  for (const at of codeOf(module)) {
    const isPlace = nameOf(module, at) === 'OpAccessChain' && isPlumbing(ownName) && operands.includes(at);
    if (at === root || (isPlumbing(nameOf(module, at)) && !isPlace)) continue;
    const part = await experiments.partOf(at, async (candidate) => accepts(await find(candidate), isKin));
    // A compiler may fold only what has a use, whichever that is.
    if (main.becomes === NOTHING && at.uses(root.id) && (part.isArbitrary || CARRIERS.test(part.names[0]))) continue;
    // Its twin was changed with the root.
    const isTwin = nameOf(module, at) === ownName && operands.includes(at);
    parts.push(isTwin ? { ...part, names: [...new Set([...part.names, ...heart.names])] } : part);
  }
  const { needs, ...around } = experiments.surroundings(root, parts, constants);
  const [what, into] = [labelOf(heart.names), labelOf([...new Set(becomes)])];
  const fate =
    into === NOTHING
      ? 'is removed'
      : into === MOVED
        ? 'is moved'
        : main.becomes === ownName
          ? 'is altered'
          : `becomes ${into === what ? 'another' : into}`;
  return {
    pattern: { names: distinct(heart.names), becomes: distinct(becomes), ...around },
    rewrite: `${what} ${fate}`,
    needs,
  };
}
