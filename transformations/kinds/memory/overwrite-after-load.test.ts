import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { overwriteAfterLoad } from './overwrite-after-load.ts';

const given = fixture({
  body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function %int_1
    %12 = OpVariable %int_ptr Function
    %13 = OpLoad %int %11
  + OpStore %11 %int_2
    %14 = OpIAdd %int %13 %13
    OpStore %12 %14
  + OpStore %11 %13
    %15 = OpLoad %int %11 Volatile
    OpReturn`,
});
const message = { loadId: 13, fillerId: given.id('int_2'), restoreBefore: at(15, Op.Load) };

test('arithmetic and accesses to other variables may lie between', () => {
  expectRewrite(overwriteAfterLoad, message, given);
});

test.each([
  ['not-a-load-of-own-memory', { loadId: 15 }],
  ['wrong-filler', { fillerId: 14 }],
  ['memory-is-used-between', { restoreBefore: at(15, Op.Return) }],
])('refuses: %s', (reason, change) => expectRefusal(overwriteAfterLoad, { ...message, ...change }, given, reason));

testLaws(overwriteAfterLoad);
