// Which instruction of a compiler's output each result of its input has become.
import { diffArrays } from 'diff';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';

/** Beyond this many differences, instructions cannot be paired by their order. */
const MAX_EDITS = 200;
const SAME_IDS = 0.8;

export type Pairing = Map<Instruction, Instruction>;

function resultsOf(module: Module): Instruction[] {
  const all = module.globals.toArray();
  for (const { header, blocks } of module.functions)
    all.push(...header.toArray(), ...blocks.flatMap(({ label, body }) => [label, ...body.toArray()]));
  return [...module.annotations.toArray(), ...all].filter(({ id }) => id !== 0);
}

function pairedById(input: Module, output: Module, before: readonly Instruction[]): Pairing | undefined {
  const pairs = before.flatMap((at) => {
    const twin = output.definition(at.id);
    return twin ? [[at, twin] as const] : [];
  });
  const keepsIds =
    pairs.every(([at, twin]) => at.typeId === twin.typeId || (at.typeId !== 0 && at.opcode === twin.opcode)) &&
    pairs.filter(([at, twin]) => at.opcode === twin.opcode).length >= SAME_IDS * pairs.length &&
    input.functions.some(({ id, entry }) => output.function(id)?.entry?.id === entry?.id);
  return keepsIds ? new Map(pairs) : undefined;
}

/** Works from the end, since what replaces an instruction ends with its result. */
function pairedByOrder(...lists: readonly (readonly Instruction[])[]): Pairing | undefined {
  const [before, after] = lists.map((list) => list.toReversed());
  const outlineOf = ({ opcode, operands, idSlots }: Instruction): string =>
    `${opcode} ${operands.filter((_, slot) => !idSlots.includes(slot))}`;
  const hunks = diffArrays(before.map(outlineOf), after.map(outlineOf), { maxEditLength: MAX_EDITS });
  if (!hunks) return undefined;
  const pairs: Pairing = new Map();
  let [from, to] = [0, 0];
  for (const [at, { added, removed, count }] of hunks.entries()) {
    const replacement = hunks[at + 1]?.added ? hunks[at + 1].count : 0;
    const paired = added ? 0 : removed ? Math.min(count, replacement) : count;
    for (let step = 0; step < paired; step++) pairs.set(before[from + step], after[to + step]);
    [from, to] = [from + (added ? 0 : count), to + (removed ? 0 : count)];
  }
  return pairs;
}

/** The likelier comes first. There are two where ids have changed places, as they do when code is moved or numbered afresh. */
export function pairingsOf(input: Module, output: Module): Pairing[] {
  const [before, after] = [input, output].map(resultsOf);
  const byId = pairedById(input, output, before);
  const twins = new Set(byId?.values());
  const inOrder = after.filter((at) => twins.has(at));
  if (byId && [...twins].every((twin, at) => twin === inOrder[at])) return [byId];
  return [byId, pairedByOrder(before, after)].filter((pairs) => pairs !== undefined);
}
