// The entry point that a tool is to work on, as tools name it.
import { stageOfModel } from '../corpus/languages/stages.ts';
import { STAGES } from '../interpreter/stages/list.ts';
import { decodeInstructions } from '../spirv/binary.ts';
import { Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import type { Job, Unable } from './target.ts';

export const NO_STAGE: Unable = { kind: 'unable', reason: 'it has no entry point of a shader stage' };

interface EntryPoint {
  /** Both are empty where there is none, and a kernel has no stage. */
  readonly name: string;
  readonly stage: string;
  readonly hasOthers: boolean;
}

/** The one that the job's inputs are for, or else the seed's first. */
export function entryPointOf({ seed, words, inputs: [inputs] }: Job): EntryPoint {
  const all = entryPointsIn(seed);
  const wanted = STAGES.find(({ name }) => name === inputs?.stage)?.model;
  const chosen = all.find(({ name, model }) => model === wanted && name === inputs?.entryPoint) ?? all.at(0);
  const stage = chosen && stageOfModel(chosen.model);
  return { name: chosen?.name ?? '', stage: stage ?? '', hasOthers: entryPointsIn(words).length > 1 };
}

function entryPointsIn(words: Uint32Array): { name: string; model: number }[] {
  const found: { name: string; model: number }[] = [];
  decodeInstructions(words, ({ opcode, operands }) => {
    if (opcode === Op.EntryPoint) found.push({ name: decodeString(operands, 2), model: operands[0] });
  });
  return found;
}
