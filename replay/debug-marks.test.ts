import { describe, expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { decodeInstructions } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { MarkWriter } from '../spirv/debug/write-marks.ts';
import { DebugOp, Op } from '../spirv/enums.generated.ts';
import { opcodeName } from '../spirv/grammar.ts';
import { MAX_ID_BOUND } from '../spirv/instruction.ts';
import { readModule } from '../spirv/read-module.ts';
import { requireValidator } from '../spirv/validator/validator.ts';
import { writeModule } from '../spirv/write-module.ts';
import { at, fixture, pairs, useAt } from '../test-support/fixture.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validate as tolerant } from '../test-support/spirv-tools.ts';
import { reduce } from './reduce/reduce.ts';
import { replay } from './replayer.ts';
import { Workbench } from './workbench.ts';

// spirv-val can crash on damaged debug information, so it gets a process of its own.
const validate = requireValidator('Testing', { inProcess: false });
const line = (id, number) => `%${id} = OpExtInst %2 %1 DebugLine %10 %${number} %${number} %6 %6`;
const scope = (id) => `%${id} = OpExtInst %2 %1 DebugScope %13`;

/** Its bound is 61, and each of the 7 instructions under a line raises that by one. */
function seedWith({ names = '', globals = '', header = '', start = '', phi = '', last = '', ending = '' } = {}) {
  return fixture({
    module: `; Version: 1.3
      OpCapability Shader OpExtension "SPV_KHR_non_semantic_info"
      %1 = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" %17 = OpExtInstImport "NonSemantic.Other"
      OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %20 "main" OpExecutionMode %20 LocalSize 1 1 1
      %9 = OpString "a" ${names}
      %2 = OpTypeVoid %3 = OpTypeFunction %2 %4 = OpTypeInt 32 0 %14 = OpTypePointer Function %4
      %5 = OpConstant %4 1 %6 = OpConstant %4 0 %7 = OpConstant %4 2
      %10 = OpExtInst %2 %1 DebugSource %9
      %11 = OpExtInst %2 %1 DebugCompilationUnit %5 %5 %10 %5
      %12 = OpExtInst %2 %1 DebugTypeFunction %6 %2
      %13 = OpExtInst %2 %1 DebugFunction %9 %12 %10 %5 %6 %11 %9 %6 %5
      ${globals} %15 = OpTypeBool %16 = OpConstantTrue %15
      ${header} %20 = OpFunction %2 None %3
      %21 = OpLabel ${start} %22 = OpVariable %14 Function
      ${scope(50)} ${line(51, 5)} %23 = OpFunctionCall %2 %40 OpBranch %24
      %24 = OpLabel ${phi} ${scope(52)} ${line(53, 7)} %25 = OpIAdd %4 %5 %5 OpStore %22 %25 OpBranch %26
      %26 = OpLabel ${last} OpReturn ${ending} OpFunctionEnd
      %40 = OpFunction %2 None %3 %41 = OpLabel ${line(60, 7)} %42 = OpIMul %4 %5 %5 OpReturn OpFunctionEnd`,
  }).before;
}

const seed = seedWith();
const step = (kind, message) => ({ kind, message });
const undef = (freshId) => step('add_global_undef', { freshId, typeId: 4 });
const copyBefore = (base, opcode, synonymFreshId) =>
  step('add_synonym', { resultId: 5, synonymType: 3, synonymFreshId, insertBefore: at(base, opcode) });
const specOp = (freshId, opcode = Op.Not) =>
  step('add_spec_constant_op', { freshId, typeId: 4, opcode, operand: [{ operandType: 1, operandData: [5] }] });
const inline = (id) => step('inline_function', { functionCallId: 23, resultIdMap: pairs({ 42: id }) });
const hoist = step('propagate_instruction_up', { blockId: 24, predecessorIdToFreshId: pairs({ 21: 100 }) });

/** The bound, then the code of the first function with the ids of its marks. */
function outline(words) {
  const parts = [];
  decodeInstructions(words, ({ opcode, id, operands }) =>
    parts.push(opcode === Op.ExtInst ? `${DebugOp[operands[1]]}%${id}` : opcodeName(opcode).slice(2)),
  );
  return `${words[3]}: ${parts.slice(parts.indexOf('Function') + 1, parts.indexOf('FunctionEnd')).join(' ')}`;
}

function replayed(steps, given = seed, skips = []) {
  const { words, skipped } = replay(given, steps);
  expect(skipped.map(({ reason }) => reason)).toEqual(skips);
  expect(validate(words, {})).toBeUndefined();
  expect(checkModule(readModule(words))).toBeUndefined();
  return words;
}

describe('as spirv-fuzz writes them', () => {
  test('lines keep their ids, scopes get new ones, and global debug instructions come last', () => {
    const words = replayed([undef(30)]);
    expect(outline(words)).toMatchInlineSnapshot(
      `"70: Label Variable Scope%68 Line%51 FunctionCall Branch Label Scope%69 Line%53 IAdd Store Branch Label Return"`,
    );
    expect(readModule(words).globals.last.id).toBe(13);
  });

  test('new code ends the line and the scope, and the next instruction shows its own copy of the line', () => {
    expect(outline(replayed([copyBefore(25, Op.Store, 30)]))).toMatchInlineSnapshot(
      `"73: Label Variable Scope%68 Line%51 FunctionCall Branch Label Scope%69 Line%53 IAdd NoLine%70 NoScope%71 CopyObject Scope%72 Line%63 Store Branch Label Return"`,
    );
  });

  test('the id of a line is in use, even if it is not written, until its instruction goes', () => {
    replayed([undef(51), undef(61), undef(50), undef(62)], seed, ['id-in-use', 'id-in-use']);
    replayed([inline(100), undef(51)]);
  });

  test('each line of a clone takes an id from the bound', () => {
    expect(outline(replayed([inline(100)]))).toMatchInlineSnapshot(
      `"103: Label Variable Line%68 IMul Branch Label Scope%102 Line%53 IAdd Store Branch Label Return"`,
    );
    expect(outline(replayed([hoist]))).toMatchInlineSnapshot(
      `"103: Label Variable Scope%101 Line%51 FunctionCall Line%68 IAdd Line%61 Branch Label Phi Scope%102 Line%63 Store Branch Label Return"`,
    );
    const duplicate = step('duplicate_region_with_selection', {
      newEntryFreshId: 110,
      conditionId: 16,
      mergeLabelFreshId: 100,
      entryBlockId: 24,
      exitBlockId: 24,
      originalLabelToDuplicateLabel: pairs({ 24: 101 }),
      originalIdToDuplicateId: pairs({ 25: 102 }),
      originalIdToPhiId: pairs({ 25: 103 }),
    });
    expect(outline(replayed([duplicate]))).toMatchInlineSnapshot(
      `"122: Label Variable Scope%114 Line%51 FunctionCall Branch Label SelectionMerge BranchConditional Label Scope%115 Line%53 IAdd Store NoLine%116 NoScope%117 Branch Label Scope%118 Line%111 IAdd Store NoLine%119 NoScope%120 Branch Label Phi Scope%121 Line%113 Branch Label Return"`,
    );
  });

  test('a step that is tried on a copy raises the bound, applied or not', () => {
    const refused = specOp(31, Op.FAdd);
    expect(replayed([undef(30), specOp(31)])[3]).toBe(replayed([undef(30)])[3] + 2);
    expect(replayed([undef(30), refused], seed, ['operation-not-allowed'])[3]).toBe(replayed([undef(30)])[3] + 2);
    expect(new Workbench(seed).load([undef(30), refused]).words).toEqual(replayed([undef(30)]));
  });

  test('such a step is refused if the copy gives its id to a DebugNoLine', () => {
    replayed([copyBefore(25, Op.Store, 30), specOp(70)], seed, ['id-goes-to-a-debug-mark']);
    replayed([copyBefore(25, Op.Store, 30), specOp(69)]);
  });
});

describe('where spirv-fuzz would write an invalid module', () => {
  test('a line that shares its id is renumbered', () => {
    expect(outline(replayed([inline(68)]))).toMatchInlineSnapshot(
      `"72: Label Variable Line%70 IMul Branch Label Scope%71 Line%53 IAdd Store Branch Label Return"`,
    );
  });

  test('among variables and globals, an OpLine ends in an OpNoLine', () => {
    const local = step('add_local_variable', { freshId: 30, typeId: 14, functionId: 20, initializerId: 5 });
    const words = replayed([local, undef(31)], seedWith({ header: 'OpLine %9 1 1' }));
    expect(outline(words)).toMatch(/: Label NoLine Variable Line Variable /);
  });

  test('a global that refers to a debug instruction stays behind it', () => {
    const words = replayed([undef(30)], seedWith({ globals: '%18 = OpExtInst %2 %17 1 %13' }));
    expect(readModule(words).globals.last.id).toBe(18);
  });

  test('a DebugDeclare is left out for as long as it names a copy of its variable', () => {
    const given = seedWith({
      globals: `%30 = OpConstant %4 32 %31 = OpExtInst %2 %1 DebugTypeBasic %9 %30 %7 %6
        %32 = OpExtInst %2 %1 DebugLocalVariable %9 %31 %10 %5 %6 %13 %6 %33 = OpExtInst %2 %1 DebugExpression`,
      last: '%34 = OpExtInst %2 %1 DebugDeclare %32 %22 %33',
    });
    const copy = step('add_synonym', {
      resultId: 22,
      synonymType: 3,
      synonymFreshId: 35,
      insertBefore: at(25, Op.Store),
    });
    const swap = (from, to) =>
      step('replace_id_with_synonym', { idUseDescriptor: useAt(from, at(34, Op.ExtInst), 3), synonymousId: to });
    expect(outline(replayed([copy, swap(22, 35)], given))).not.toContain('Declare');
    expect(outline(replayed([copy, swap(22, 35), swap(35, 22)], given))).toContain('Declare%34');
  });

  test('a mark that has a name keeps its id', () => {
    expect(outline(replayed([undef(30)], seedWith({ names: 'OpName %52 "s"' })))).toContain('Scope%52');
  });

  test('marks are dropped when no id is left', () => {
    const words = replayed([copyBefore(25, Op.Store, 30)], { ...seed, words: seed.words.with(3, MAX_ID_BOUND) });
    expect(outline(words)).toMatchInlineSnapshot(
      `"4194303: Label Variable Line%51 FunctionCall Branch Label Line%53 IAdd CopyObject Store Branch Label Return"`,
    );
  });
});

test('the last scope ends after the terminator only while spirv-fuzz could replay the steps', () => {
  const given = seedWith({ last: scope(54) });
  const naming = step('set_debug_name', { targetId: 25, name: 'a', isMember: false, member: 0 });
  expect(outline(replayed([undef(30)], given))).toMatch(/Return NoScope%\d+$/);
  expect(outline(replayed([undef(30), naming], given))).toMatch(/Return$/);
  const bench = new Workbench(given);
  const steps = [undef(30), naming];
  bench.load(steps);
  expect(bench.build(steps.slice(0, 1)).words).toEqual(replayed([undef(30)], given));
  const { words } = generate(given, randomFor(1), { only: ['add_type_struct'], length: 2 });
  expect(outline(words)).toMatch(/Return$/);
});

test('an unedited module is written word for word', () => {
  const { words } = seedWith({ ending: '%54 = OpExtInst %2 %1 DebugNoScope' });
  expect(checkModule(readModule(words))).toBeUndefined();
  expect(writeModule(readModule(words))).toEqual(words);
});

test.each([
  ['before a variable', { start: line(54, 5) }, 'cannot stand there'],
  ['before an OpPhi', { phi: `${scope(54)} %27 = OpPhi %4 %5 %21` }, 'cannot stand there'],
  ['outside a function', { header: line(54, 5) }, 'cannot stand there'],
  ['with an undefined operand', { phi: line(54, 33) }, '%33 is never defined'],
])('the checker finds a mark %s', (_, parts, complaint) => {
  const { words } = seedWith(parts);
  expect(validate(words, {})).toBeDefined();
  expect(checkModule(readModule(words))).toContain(complaint);
});

test("a mark's id must be its own and below the bound", () => {
  expect(checkModule(readModule(seed.words.with(3, 60)))).toContain('%60 is not below');
  expect(() => readModule(seed.words.map((word) => (word === 60 ? 42 : word)))).toThrow('%42 is defined twice');
});

test('an id that only lines mention keeps its number, and the reducer takes the lines out with it', async () => {
  replayed([step('renumber_id', { id: 7, freshId: 30 })], seed, ['cannot-be-renumbered']);
  const keepsLine = async (words) => outline(words).includes('Line%');
  const { words } = await reduce(seed.words, keepsLine, { validate });
  expect(validate(words, {})).toBeUndefined();
  expect(outline(words).match(/Line%/g)).toHaveLength(1);
});

test.each([false, true])('variants are valid and replay exactly, portable: %s', (portable) => {
  const shader = corpusSamples().find(({ name }) => name === 'corner-marks-debug');
  const kinds = new Set();
  for (const index of [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 42]) {
    const options = { portable, donors: corpusDonors(), length: 120 };
    const { words, steps } = generate(shader, randomFor(3, index), options);
    const afterStep = ({ module }) => expect(portable && new MarkWriter(module).writeAll().hasRepaired).toBe(false);
    expect((portable ? tolerant : validate)(words, shader.validation)).toBeUndefined();
    expect(replay(shader, steps, { afterStep }).words).toEqual(words);
    const bench = new Workbench(shader);
    bench.load(steps);
    const thinned = bench.build(steps.filter((_, place) => place % 17 !== index % 17));
    expect(thinned.words).toEqual(replay(shader, thinned.steps).words);
    for (const { kind } of steps) kinds.add(kind);
  }
  expect([...kinds]).toEqual(expect.arrayContaining(['add_function', 'duplicate_region_with_selection']));
});
