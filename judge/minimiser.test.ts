import { quote } from 'shlex';
import { expect, test } from 'vitest';
import type { Case } from '../case/case.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { Op } from '../spirv/enums.generated.ts';
import { partedHandlesIn } from '../spirv/placement.ts';
import { readModule } from '../spirv/read-module.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { parseTarget } from '../targets/spec.ts';
import { script } from '../test-support/examining.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { type Hit, Judge } from './judge.ts';
import { Minimiser } from './minimiser.ts';

const SEED = `; Version: 1.0
  OpCapability Shader
  OpCapability ImageQuery
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 1 1 1
  %void = OpTypeVoid
  %action = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %one = OpConstant %uint 1
  %pair = OpTypeVector %uint 2
  %image = OpTypeImage %uint 2D 0 0 0 2 R32ui
  %toImage = OpTypePointer UniformConstant %image
  %picture = OpVariable %toImage UniformConstant
  %main = OpFunction %void None %action
  %entry = OpLabel
  %50 = OpLoad %image %picture
  %51 = OpIAdd %uint %one %one
  %size = OpImageQuerySize %pair %50
  OpReturn
  OpFunctionEnd`;

const at = (baseInstructionResultId: number, targetInstructionOpcode: Op): object => ({
  baseInstructionResultId,
  targetInstructionOpcode,
  numOpcodesToIgnore: 0,
});

test('shrinking keeps a step without which an image would be used outside the block that loads it', async () => {
  const words = assemble(SEED, { keepNumericIds: true });
  const given: Case = {
    seed: { name: 'query', source: 'generated', words, facts: [], validation: {} },
    inputSets: [],
    steps: [
      { kind: 'move_instruction_down', message: { instruction: at(50, Op.Load) } },
      { kind: 'split_block', message: { instructionToSplitBefore: at(51, Op.IAdd), freshId: 100 } },
    ],
  };
  const partedIn = (each: Case): number => partedHandlesIn(readModule(moduleOf(each)));
  expect([given, { ...given, steps: given.steps.slice(1) }].map(partedIn)).toEqual([0, 1]);

  const hatesBranches = script(`! '${requireTool('spirv-dis')}' "$1" | grep -q OpBranch`);
  const judge = new Judge(parseTarget(`cmd:${quote(hatesBranches)} {in}`), { validate, signatureRules: [] });
  const verdict = await judge.judge(given, []);
  expect(verdict.kind).toBe('failed');
  const minimiser = new Minimiser(judge, verdict as Hit, new AbortController().signal);
  await minimiser.shrink();
  expect([minimiser.outcome, minimiser.best.steps.length, partedIn(minimiser.best)]).toEqual(['complete', 2, 0]);
});
