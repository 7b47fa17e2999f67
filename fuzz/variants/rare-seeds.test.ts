import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataFolder } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { randomFor } from '../random.ts';
import { generate } from './generate.ts';

const declaringBeforeTheEntry = (set: string, place: string) =>
  assembleText(`; Version: 1.3
    OpCapability Shader
    OpExtension "SPV_KHR_non_semantic_info"
    %debug = OpExtInstImport "${set}"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %name = OpString "x"
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %pointer = OpTypePointer Function %uint
    %plain = OpTypeFunction %void
    %taking = OpTypeFunction %void %pointer
    %source = OpExtInst %void %debug DebugSource %name
    %unit = OpExtInst %void %debug DebugCompilationUnit ${set.startsWith('Non') ? '%one %one %source %one' : '1 1 %source HLSL'}
    %type = OpExtInst %void %debug DebugTypeBasic %name %one ${set.startsWith('Non') ? '%one %one' : 'Unsigned'}
    %local = OpExtInst %void %debug DebugLocalVariable %name %type %source ${place}
    %empty = OpExtInst %void %debug DebugExpression
    %callee = OpFunction %void None %taking
    %parameter = OpFunctionParameter %pointer
    %declared = OpExtInst %void %debug DebugDeclare %local %parameter %empty
    %start = OpLabel
    %read = OpLoad %uint %parameter
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %plain
    %entry = OpLabel
    %variable = OpVariable %pointer Function %one
    %call = OpFunctionCall %void %callee %variable
    OpReturn
    OpFunctionEnd`);

test.each([
  ['OpenCL.DebugInfo.100', '1 1 %unit FlagIsLocal'],
  ['NonSemantic.Shader.DebugInfo.100', '%one %one %unit %one'],
])('variants stay valid where %s declares a parameter before the first block', (set, place) => {
  const seed = { words: declaringBeforeTheEntry(set, place), facts: [], validation: {} };
  expect(validate(seed.words, {})).toBeUndefined();
  for (let index = 0; index < 10; index++) {
    const only = ['pass_pointer_by_value', 'add_local_variable', 'push_id_through_variable', 'add_synonym'] as const;
    const { words, steps } = generate(seed, randomFor(1, index), { length: 20, only });
    expect(steps).not.toEqual([]);
    expect(validate(words, {})).toBeUndefined();
  }
});

test('a conversion with a rounding mode is only ever stored, even where its type is open to arithmetic', () => {
  const source = readFileSync(join(dataFolder, 'tricky-inputs', 'storage-only-small-types.vulkan1.2.spvasm'), 'utf8');
  const words = assembleText(source.replace('OpCapability Shader', '$&\nOpCapability Float16'));
  const refusals = new Set();
  for (let index = 0; index < 20; index++) {
    const observe = (_, obstacle) => refusals.add(obstacle);
    const variant = generate({ words, facts: [], validation: {} }, randomFor(1, index), { length: 100, observe });
    expect(validate(variant.words, {})).toBeUndefined();
  }
  expect(refusals).toContain('rounded-value-is-not-stored');
});
