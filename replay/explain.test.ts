import { expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { entryFromJson } from '../proto/json-codec.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { diffModules } from '../spirv/text/diff.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import { corpusSamples } from '../test-support/samples.ts';
import { transformations } from '../transformations/registry.ts';
import { describeSteps, describeStepsOn } from './describe.ts';
import { explain, explanationText } from './explain.ts';
import { messageSheetOf, transformationNamed } from './kind-sheet.ts';
import { replay } from './replayer.ts';

const words = assemble(
  `OpCapability Shader
   OpMemoryModel Logical GLSL450
   OpEntryPoint GLCompute %3 "main"
   OpExecutionMode %3 LocalSize 1 1 1
   %1 = OpTypeVoid
   %2 = OpTypeFunction %1
   %3 = OpFunction %1 None %2
   %4 = OpLabel
   OpBranch %5
   %5 = OpLabel
   OpReturn
   OpFunctionEnd`,
  { keepNumericIds: true },
);
const seed = { words, facts: [], validation: {} };
const steps = [
  { addTypeBoolean: { freshId: 10 } },
  { addConstantBoolean: { freshId: 11, isTrue: true } },
  { setFunctionControl: { functionId: 3, functionControl: 2 } },
  { addDeadBlock: { freshId: 12, existingBlock: 4, conditionValue: true } },
  { moveBlockDown: { blockId: 99 } },
  { addTypePointer: { freshId: 13, storageClass: 6, baseTypeId: 10 } },
  { setDebugName: { targetId: 3, name: 'late\nname' } },
].map((json) => entryFromJson(json));

test('steps use the names of the diff and of the disassembly', () => {
  const lines = describeStepsOn(seed, steps).split('\n');
  expect(lines[2]).toBe('2  set_function_control  function_id=%late_name function_control=DontInline');
  expect(lines[5]).toContain('fresh_id=%_ptr_Private_bool storage_class=Private base_type_id=%bool');
  expect(lines[6]).toContain('name="late\\nname"');
  const variant = replay(seed, steps).words;
  for (const text of [diffModules(words, variant), disassemble(variant)])
    expect(text).toContain('%late_name = OpFunction %void DontInline');
});

test.each([
  [{ setFunctionControl: { functionId: 3 } }, 'function_control=None'],
  [{ setLoopControl: { loopControl: 129, peelCount: 2 } }, 'loop_control=Unroll|PeelCount peel_count=2'],
  [{ setSelectionControl: { selectionControl: 64 } }, 'selection_control=64'],
  [{ compositeConstruct: { component: [4] } }, 'component=[%4]'],
  [{ vectorShuffle: { component: [4] } }, 'component=[4]'],
  [{ adjustBranchWeights: { branchWeights: { first: 1, second: 2 } } }, 'branch_weights=1:2'],
  [{ inlineFunction: { resultIdMap: [{ first: 1, second: 2 }] } }, 'result_id_map=[%1:%2]'],
  [{ replaceConstantWithUniform: { freshIdForLoad: 7 } }, 'fresh_id_for_load=%7'],
  [{ addObservedPredicate: { comparison: 170 } }, 'comparison=OpIEqual'],
  [{ addSpecConstantOp: { operand: [{ operandType: 1, operandData: [9] }] } }, 'operand=[%9]'],
])('%j is described with %s', (json, text) => expect(describeSteps([entryFromJson(json)])).toContain(text));

test('each entry has its own diff, and the entries that it needs', () => {
  const explanation = explain(seed, steps, { first: 2, last: 5 }, 'seed');
  const changes = (diff) => diff?.match(/^[+-] .*/gm).map((line) => line.replace(/ +/, ''));
  expect(explanation.entries.map(({ needs }) => needs)).toEqual([[], [0, 1], undefined, [0]]);
  expect(changes(explanation.entries[0].diff)).toEqual([
    '-%late_name = OpFunction %void None %2',
    '+%late_name = OpFunction %void DontInline %2',
  ]);
  expect(explanation.entries[2]).toMatchObject({ remark: expect.stringMatching(/^skipped/), diff: undefined });
  expect(explanation.diff).toMatch(/^--- after entry 1\n\+\+\+ after entry 5\n/);
  expect(explanation.diff).not.toMatch(/^\+.*(OpTypeBool|OpName)/m);
  expect(explanationText(explanation)).toMatch(/^3 {2}add_dead_block .*\nIt needs 0-1\.\n@@ /m);
});

test('a generated step applies after just those that it is said to need', () => {
  const [sample] = corpusSamples();
  const generated = generate(sample, randomFor(1), { length: 25 });
  const { entries, diff } = explain(sample, generated.steps, { first: 0, last: generated.steps.length - 1 }, 'seed');
  expect(diff).toBe(diffModules(sample.words, generated.words, { beforeName: 'seed', afterName: 'variant' }));
  expect(entries.some(({ needs, index }) => needs.length > 0 && needs.length < index)).toBe(true);
  for (const { index, needs } of entries)
    expect(
      replay(
        sample,
        [...needs, index].map((at) => generated.steps[at]),
      ).skipped,
    ).toEqual([]);
});

test('a kind is found in any spelling, and a wrong one gets near matches', () => {
  for (const { kind } of transformations) expect(transformationNamed(kind).kind).toBe(kind);
  for (const name of ['split-block', 'splitBlock', 'SplitBlock'])
    expect(transformationNamed(name).kind).toBe('split_block');
  expect(() => transformationNamed('splt_block')).toThrow('did you mean split_block');
  expect(() => transformationNamed('unroll')).toThrow('did you mean unroll_loop');
  expect(() => transformationNamed('zzzz')).toThrow('`spvmorph list` names them');
});

test("a kind's fields come with their comments", () =>
  expect(messageSheetOf('replace_add_sub_mul_with_carrying_extended').fields.at(-1)).toEqual({
    name: 'keep_decorations',
    type: 'bool',
    repeated: false,
    portable: false,
    comment: 'Keeps the names and decorations of the result.',
  }));
