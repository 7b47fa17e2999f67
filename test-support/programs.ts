import type { Case } from '../case/case.ts';
import { initialGuidance } from '../fuzz/guidance.ts';
import type { ProgramBias } from '../fuzz/program-bias.ts';
import { type ProgramOptions, programSource } from '../fuzz/programs/source.ts';
import { randomFor } from '../fuzz/random.ts';
import { Glsl, Op } from '../spirv/enums.generated.ts';
import { enumerantName, opcodeName } from '../spirv/grammar.ts';
import { readModule } from '../spirv/read-module.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';

export function drawPrograms(count: number, options: ProgramOptions = {}, programBias?: ProgramBias): Case[] {
  const source = programSource(options);
  return Array.from({ length: count }, (_, index) =>
    source.draw(new Chooser(randomFor(1, index)), { ...initialGuidance, programBias }),
  );
}

/** The opcodes, GLSL.std.450 instructions and capabilities of a module, by the names that guidance knows them by. */
export function namesIn(words: Uint32Array): Set<string> {
  const names = new Set<string>();
  readModule(words).forEachInstruction(({ opcode, operands }) => {
    names.add(opcodeName(opcode));
    if (opcode === Op.ExtInst) names.add(Glsl[operands[1]]);
    if (opcode === Op.SpecConstantOp) names.add(opcodeName(operands[0]));
    if (opcode === Op.Capability) names.add(enumerantName('Capability', operands[0]) as string);
  });
  return names;
}
