// Small random damage to a module, of the kinds that a validator has rules for.
import fc from 'fast-check';
import { HEADER_WORDS } from '../spirv/binary.ts';

/** The words of each instruction. */
function splitInstructions(words: Uint32Array): number[][] {
  const all: number[][] = [];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    all.push([...words.subarray(at, at + (words[at] >>> 16))]);
  }
  return all;
}

type Draw = (below: number) => number;
type Damage = (instructions: number[][], at: number, draw: Draw) => void;

const opcodeOf = (instruction: number[]): number => instruction[0] & 0xffff;
const LABEL = 248;
const isMergeOrBranch = (instruction: number[]): boolean => [246, 247, 249, 250, 251].includes(opcodeOf(instruction));

function replaceWord(instruction: number[], draw: Draw, word: number | undefined): void {
  if (instruction.length > 1 && word !== undefined) instruction[1 + draw(instruction.length - 1)] = word;
}

const retarget: Damage = (all, at, draw) => {
  const near = all.slice(Math.max(0, at - 60), at + 60);
  const labels = near.filter((each) => opcodeOf(each) === LABEL).map(([, id]) => id);
  const branches = near.filter(isMergeOrBranch);
  if (labels.length === 0 || branches.length === 0) return;
  const branch = branches[draw(branches.length)];
  const slots = [...branch.keys()].filter((slot) => slot > 0 && labels.includes(branch[slot]));
  if (slots.length > 0) branch[slots[draw(slots.length)]] = labels[draw(labels.length)];
};

const DAMAGES: readonly Damage[] = [
  (all, at) => all.splice(at, 1),
  (all, at, draw) => all.splice(draw(all.length), 0, ...all.splice(at, 1)),
  (all, at, draw) => all.splice(Math.max(0, at - 3 + draw(7)), 0, ...all.splice(at, 1)),
  (all, at, draw) => replaceWord(all[at], draw, all[draw(all.length)][1 + draw(2)]),
  (all, at, draw) => replaceWord(all[at], draw, all[Math.max(0, at - draw(12))][2]),
  (all, at, draw) => replaceWord(all[at], draw, draw(6)),
  (all, at, draw) => all[at].splice(0, 1, Math.max(0, opcodeOf(all[at]) + draw(9) - 4)),
  (all, at, draw) => (draw(2) && all[at].length > 1 ? all[at].pop() : all[at].push(all[at][all[at].length - 1] & 0xff)),
  retarget,
  retarget,
];

/** One of the modules, damaged once or twice. The word counts stay right. */
export function damaged<T extends { words: Uint32Array }>(modules: readonly T[]): fc.Arbitrary<T> {
  const draws = fc.noBias(fc.array(fc.nat(), { minLength: 16, maxLength: 16 }));
  return draws.map((numbers) => {
    const left = [...numbers];
    const draw: Draw = (below) => (left.pop() ?? 0) % below;
    const module = modules[draw(modules.length)];
    const all = splitInstructions(module.words);
    for (let times = draw(4) === 0 ? 2 : 1; times > 0; times--)
      DAMAGES[draw(DAMAGES.length)](all, draw(all.length), draw);
    const body = all.flatMap((each) => [each.length * 0x10000 + opcodeOf(each), ...each.slice(1)]);
    return { ...module, words: Uint32Array.from([...module.words.subarray(0, HEADER_WORDS), ...body]) };
  });
}
