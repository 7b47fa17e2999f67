import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceAtomicOperation } from './replace-atomic-operation.ts';

const replacing = (before, after, facts = []) =>
  fixture({
    stage: 'GLCompute',
    facts,
    globals: SYNCHRONISATION_GLOBALS,
    body: `
    %10 = OpLabel
          OpSelectionMerge %12 None
          OpBranchConditional %false %11 %12
    %11 = OpLabel
  - ${before}
  + ${after}
          OpBranch %12
    %12 = OpLabel
          OpReturn`,
  });
const dead = [{ blockIsDeadFact: { blockId: 11 } }];
const load = '%30 = OpAtomicLoad %int %21 %22 %25';

test.each([
  [
    Op.AtomicStore,
    Op.AtomicExchange,
    'OpAtomicStore %21 %22 %25 %int_2',
    '%50 = OpAtomicExchange %int %21 %22 %25 %int_2',
  ],
  [
    Op.AtomicIAdd,
    Op.AtomicISub,
    '%30 = OpAtomicIAdd %int %21 %22 %25 %int_2',
    '%50 = OpSNegate %int %int_2 %30 = OpAtomicISub %int %21 %22 %25 %50',
  ],
  [
    Op.AtomicIAdd,
    Op.AtomicIIncrement,
    '%30 = OpAtomicIAdd %int %21 %22 %25 %int_1',
    '%30 = OpAtomicIIncrement %int %21 %22 %25',
  ],
  [Op.AtomicLoad, Op.AtomicOr, load, '%30 = OpAtomicOr %int %21 %22 %25 %27'],
])('opcode %i becomes %i', (from, opcode, before, after) => {
  expectRewrite(
    replaceAtomicOperation,
    { atomic: at(11, from), opcode, constantId: 27, freshId: 50 },
    replacing(before, after, dead),
  );
});

test.each([
  ['no-such-form', Op.AtomicOr, []],
  ['no-such-form', Op.AtomicExchange, dead],
  ['wrong-constant', Op.AtomicAnd, dead],
])('refuses for a load: %s', (reason, opcode, facts) =>
  expectRefusal(
    replaceAtomicOperation,
    { atomic: at(11, Op.AtomicLoad), opcode, constantId: 27, freshId: 50 },
    replacing(load, '', facts),
    reason,
  ),
);

const inBuffer = (line, decoration = 'Restrict') =>
  fixture({
    stage: 'GLCompute',
    facts: dead,
    annotations: `OpDecorate %2 Block OpMemberDecorate %2 0 Offset 0
      OpMemberDecorate %2 1 Offset 4 OpDecorate %4 ${decoration}`,
    globals: `${SYNCHRONISATION_GLOBALS}
      %2 = OpTypeStruct %int %float %3 = OpTypePointer StorageBuffer %2 %4 = OpVariable %3 StorageBuffer
      %5 = OpTypePointer StorageBuffer %int %6 = OpTypePointer StorageBuffer %float`,
    body: `
      %10 = OpLabel %7 = OpAccessChain %5 %4 %int_0 %8 = OpAccessChain %6 %4 %int_1 OpReturn
      %11 = OpLabel ${line} OpReturn`,
  });
const LOAD = '%30 = OpAtomicLoad %int %7 %26 %25';

test.each([
  ['id-in-use', 'AtomicLoad', 'AtomicOr', inBuffer(LOAD), { freshId: 30 }],
  ['wrong-constant', 'AtomicLoad', 'AtomicOr', inBuffer(LOAD), { constantId: 25 }],
  ['no-such-form', 'AtomicStore', 'AtomicExchange', inBuffer(LOAD), {}],
  ['no-such-form', 'AtomicLoad', 'AtomicOr', inBuffer(LOAD, 'NonWritable'), {}],
  ['no-such-form', 'AtomicLoad', 'AtomicOr', inBuffer('%30 = OpAtomicLoad %float %8 %26 %25'), {}],
  ['no-such-form', 'AtomicStore', 'AtomicExchange', inBuffer('OpAtomicStore %7 %26 %25 %27', 'NonReadable'), {}],
  ['no-such-form', 'AtomicIAdd', 'AtomicIIncrement', inBuffer('%30 = OpAtomicIAdd %int %7 %26 %25 %int_2'), {}],
])('refuses: %s, from %s to %s', (reason, from, to, given, change) =>
  expectRefusal(
    replaceAtomicOperation,
    { atomic: at(11, Op[from]), opcode: Op[to], constantId: 27, freshId: 50, ...change },
    given,
    reason,
  ),
);

testLaws(replaceAtomicOperation);
