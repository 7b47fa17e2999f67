import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { copyPointerAtUse } from './copy-pointer-at-use.ts';

const through = (opcode: string) =>
  fixture({
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
  - OpStore %11 %int_1
  + %50 = ${opcode} %int_ptr %11
  + OpStore %50 %int_1
    OpReturn`,
  });
const given = through('OpCopyObject');
const message = { use: useAt(11, at(11, Op.Store), 0), freshId: 50, opcode: Op.CopyObject };

test('through a copy', () => {
  expectRewrite(copyPointerAtUse, message, given);
});

test('through a chain with no index', () => {
  expectRewrite(copyPointerAtUse, { ...message, opcode: Op.AccessChain }, through('OpAccessChain'));
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['not-a-copying-opcode', { opcode: Op.Load }],
  ['not-a-dereference', { use: useAt(given.id('int_1'), at(11, Op.Store), 1) }],
])('refuses: %s', (reason, change) => expectRefusal(copyPointerAtUse, { ...message, ...change }, given, reason));

testLaws(copyPointerAtUse);
