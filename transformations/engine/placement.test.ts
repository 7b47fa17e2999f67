import { describe, expect, test } from 'vitest';
import { randomFor } from '../../fuzz/random.ts';
import { generate } from '../../fuzz/variants/generate.ts';
import { checkModule } from '../../spirv/checker/check.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { readModule } from '../../spirv/read-module.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { at, expectRefusal, fixture, useAt } from '../../test-support/fixture.ts';
import { trickySamples } from '../../test-support/samples.ts';
import { assembleText, validate } from '../../test-support/spirv-tools.ts';
import { splitBlock } from '../kinds/control-flow/split-block.ts';
import { addTypeBoolean } from '../kinds/declarations/add-type-boolean.ts';
import { moveGlobal } from '../kinds/features/move-global.ts';
import { swapTwoFunctions } from '../kinds/functions/swap-two-functions.ts';
import { makeVariablePointer } from '../kinds/memory/make-variable-pointer.ts';
import { moveInstructionDown } from '../kinds/memory/move-instruction-down.ts';
import { equationInstruction } from '../kinds/synonyms/equation-instruction.ts';
import { Context } from './context.ts';
import { accept, defineTransformation } from './contract.ts';

const tricky = (name) => trickySamples().find((sample) => sample.name === name);
const seedOf = (text) => ({ words: assembleText(text), facts: [], validation: {} });
const variantsOf = (seed, count, options) =>
  Array.from({ length: count }, (_, index) => generate(seed, randomFor(1, index), options));

function expectValidVariants(seed, count, options) {
  expect(validate(seed.words, seed.validation)).toBeUndefined();
  for (const { words, steps } of variantsOf(seed, count, options)) {
    expect(steps).not.toEqual([]);
    expect(validate(words, seed.validation)).toBeUndefined();
  }
}

const kernel = (header, globals, body) => `; Version: 1.4
  OpCapability Addresses OpCapability Kernel OpCapability Int8 ${header}
  OpMemoryModel Physical32 OpenCL
  OpEntryPoint Kernel %main "main"
  %void = OpTypeVoid %bool = OpTypeBool %uint = OpTypeInt 32 0 %one = OpConstant %uint 1 %true = OpConstantTrue %bool
  %void_fn = OpTypeFunction %void ${globals}
  %main = OpFunction %void None %void_fn %1 = OpLabel ${body} OpReturn OpFunctionEnd`;
const splitBefore = (instructionToSplitBefore) => ({ instructionToSplitBefore, freshId: 99 });

describe('OpLoopControlINTEL', () => {
  const loop = fixture({
    module: kernel(
      'OpCapability UnstructuredLoopControlsINTEL OpExtension "SPV_INTEL_unstructured_loop_controls"',
      '',
      `OpBranch %2
       %2 = OpLabel %10 = OpIAdd %uint %one %one OpLoopControlINTEL 1 OpBranchConditional %true %2 %3
       %3 = OpLabel`,
    ),
  });

  test('is not parted from its branch', () => {
    const instructionToInsertBefore = at(10, Op.BranchConditional);
    const message = { freshId: 99, opcode: Op.IAdd, inOperandId: [10, 10], instructionToInsertBefore };
    expectRefusal(equationInstruction, message, loop, 'parts-loop-control-from-branch');
  });

  test('stays in the block that the back edge leads to', () =>
    expectRefusal(splitBlock, splitBefore(at(10, Op.IAdd)), loop, 'loop-control-leaves-its-header'));

  test.each([undefined, ['add_debug_line']])('has its branch next in variants of the kinds %s', (only) => {
    for (const { words } of variantsOf(tricky('loop-control-before-branch'), 20, { length: 60, only })) {
      const followers = [...disassemble(words).matchAll(/OpLoopControlINTEL.*\n\s*(\S+)/g)].map(([, next]) => next);
      expect(followers).not.toEqual([]);
      for (const follower of followers) expect(follower).toMatch(/^OpBranch/);
    }
  });
});

describe('a composite that is spelt in several instructions', () => {
  const long = fixture({
    module: kernel(
      'OpCapability LongCompositesINTEL OpExtension "SPV_INTEL_long_composites"',
      '%triple = OpTypeStruct %uint %uint OpTypeStructContinuedINTEL %uint',
      '%10 = OpCompositeConstruct %triple %one %one %11 = OpCompositeConstructContinuedINTEL %triple %one',
    ),
  }).before;

  // spirv-val counts the operands of the first instruction alone.
  test('is not parted', () => {
    const message = splitBefore(at(11, Op.CompositeConstructContinuedINTEL));
    expect(splitBlock.check(new Context(long), message).refusal).toBe('parts-a-long-composite');
  });

  test('is whole in every variant', () => {
    for (const { words } of variantsOf(long, 10, { length: 80 })) {
      const text = disassemble(words);
      expect(text).toMatch(/OpTypeStruct.*\n\s*OpTypeStructContinuedINTEL/);
      expect(text).toMatch(/OpCompositeConstruct .*\n.*OpCompositeConstructContinuedINTEL/);
    }
  });
});

test('an OpVmeImageINTEL stays in the block of its uses', () => {
  const given = fixture({
    module: kernel(
      `OpCapability ImageBasic OpCapability SubgroupAvcMotionEstimationINTEL
       OpExtension "SPV_INTEL_device_side_avc_motion_estimation"`,
      `%image = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly %sampler = OpTypeSampler
       %vme = OpTypeVmeImageINTEL %image %payload = OpTypeAvcSicPayloadINTEL %result = OpTypeAvcSicResultINTEL
       %an_image = OpUndef %image %a_sampler = OpUndef %sampler %a_payload = OpUndef %payload`,
      `%10 = OpVmeImageINTEL %vme %an_image %a_sampler
       %11 = OpSubgroupAvcSicEvaluateIpeINTEL %result %10 %a_payload`,
    ),
  });
  const message = splitBefore(at(11, Op.SubgroupAvcSicEvaluateIpeINTEL));
  // spirv-val takes no module that declares the type.
  expect(splitBlock.check(new Context(given.before), message).refusal).toBe('parts-motion-image-from-use');
});

test('an array of variable length stays behind an OpSaveMemoryINTEL', () => {
  const given = fixture({
    module: kernel(
      'OpCapability VariableLengthArrayINTEL OpExtension "SPV_INTEL_variable_length_array"',
      '%byte = OpTypeInt 8 0 %pointer = OpTypePointer Function %byte',
      `OpBranch %2
       %2 = OpLabel %10 = OpSaveMemoryINTEL %pointer OpBranch %3
       %3 = OpLabel OpBranch %4
       %4 = OpLabel %11 = OpVariableLengthArrayINTEL %pointer %one`,
    ),
  });
  const skipSaving = defineTransformation({
    ...splitBlock,
    check: () => accept(undefined),
    apply: ({ module, edit }) => edit.retarget(module.block(1), 2, 4),
  });
  expectRefusal(skipSaving, splitBefore(at(1, Op.Branch)), given, 'array-before-memory-is-saved');
});

test('the operand of an OpDecorateId stays before its target', () => {
  const given = fixture({
    module: kernel(
      '',
      '%20 = OpConstant %uint 4 %pointer = OpTypePointer CrossWorkgroup %uint %21 = OpVariable %pointer CrossWorkgroup',
      '',
    ).replace('"main"', '"main" OpDecorateId %21 AlignmentId %20'),
  });
  expectRefusal(moveGlobal, { globalId: 20, beforeId: 0 }, given, 'decoration-operand-follows-target');
});

describe('forward references', () => {
  test('one that names a function stays before it', () => {
    const given = fixture({
      header: `OpExtension "SPV_KHR_relaxed_extended_instruction" OpExtension "SPV_KHR_non_semantic_info"
        %notes = OpExtInstImport "NonSemantic.Notes"`,
      body: '%1 = OpLabel %10 = OpExtInstWithForwardRefsKHR %void %notes 1 %20 OpReturn',
      functions: '%20 = OpFunction %void None %void_fn %21 = OpLabel OpReturn OpFunctionEnd',
    });
    const message = { functionId1: given.id('main'), functionId2: 20 };
    expectRefusal(swapTwoFunctions, message, given, 'changes-a-forward-reference');
  });

  test('outlining keeps one ahead of what it names', () =>
    expectValidVariants(tricky('forward-reference-in-body'), 20, { length: 20, only: ['outline_function'] }));
});

test('nothing is declared after a graph', () => {
  const given = fixture({
    module: `; Version: 1.6
      OpCapability Shader OpCapability VulkanMemoryModel OpCapability GraphARM OpCapability TensorsARM
      OpExtension "SPV_ARM_graph" OpExtension "SPV_ARM_tensors"
      OpMemoryModel Logical Vulkan
      %uint = OpTypeInt 32 0 %one = OpConstant %uint 1 %tensor = OpTypeTensorARM %uint %one %zero = OpConstant %uint 0
      %pointer = OpTypePointer UniformConstant %tensor
      %in = OpVariable %pointer UniformConstant %out = OpVariable %pointer UniformConstant
      %type = OpTypeGraphARM 1 %tensor %tensor
      OpGraphEntryPointARM %graph "main" %in %out
      %graph = OpGraphARM %type %value = OpGraphInputARM %tensor %zero OpGraphSetOutputARM %value %zero OpGraphEndARM`,
  });
  expectRefusal(addTypeBoolean, { freshId: 99 }, given, 'code-follows-a-graph');
});

test('a module with conditional declarations is left as it is', () => {
  const seed = seedOf(
    kernel(
      'OpCapability SpecConditionalINTEL OpConditionalCapabilityINTEL %flag Int64 OpExtension "SPV_INTEL_function_variants"',
      '%flag = OpSpecConstantTrue %bool',
      '',
    ),
  );
  expect(checkModule(readModule(seed.words))).toBeUndefined();
  expect(generate(seed, randomFor(1), { length: 20 }).steps).toEqual([]);
});

describe('a pointer that is kept in a variable', () => {
  test.each(['matrix-element-beside-buffer-store', 'row-major-column-store'])('leaves %s valid', (name) =>
    expectValidVariants(tricky(name), 30, { length: 12, only: ['make_variable_pointer'] }),
  );

  test('stores nothing that comes from a matrix', () => {
    const text = disassemble(tricky('matrix-element-beside-buffer-store').words);
    const [, pointerType] = /(%\w+) = OpTypePointer StorageBuffer %(float|\d+)\n.*OpVariable/.exec(text);
    const given = fixture({
      module: `; Version: 1.3\n${text}`
        .replace('OpCapability Shader', '$& OpCapability VariablePointersStorageBuffer')
        .replace(/%\w+ = OpFunction /, `%holder = OpTypePointer Function ${pointerType} $&`),
    });
    const pointer = readModule(given.before.words).withOpcode(Op.Store)[0].operands[0];
    const use = useAt(pointer, at(pointer, Op.Store), 0);
    const message = { opcode: Op.Load, use, freshId: 98, variableFreshId: 99, conditionId: 0, otherId: 0 };
    expectRefusal(makeVariablePointer, message, given, 'variable-pointer-is-traced-into-a-matrix');
  });
});

test('a DebugLine is written only where its local operand is available', () => {
  const { before } = fixture({
    header: `OpExtension "SPV_KHR_non_semantic_info" %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.9999"`,
    annotations: '%name = OpString "a.glsl"',
    globals: '%source = OpExtInst %void %debug DebugSource %name',
    body: `%1 = OpLabel
      %10 = OpIAdd %int %int_1 %int_2
      %line = OpExtInst %void %debug DebugLine %source %uint_1 %uint_1 %uint_1 %uint_1 %10
      %11 = OpIAdd %int %int_2 %int_2
      %12 = OpIAdd %int %int_1 %int_1
      OpReturn`,
  });
  expectValidVariants(before, 15, { length: 10, only: [moveInstructionDown.kind, 'outline_function'] });
});
