import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { swapCommutableOperands } from './swap-commutable-operands.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  - %11 = OpIAdd %int %int_1 %uint_0
  + %11 = OpIAdd %int %uint_0 %int_1
    %12 = OpISub %int %11 %int_1
          OpReturn`,
});
const message = { instructionDescriptor: at(11, Op.IAdd) };

test('a sum is turned round', () => expectRewrite(swapCommutableOperands, message, given));

test.each([
  ['no-such-instruction', { instructionDescriptor: at(12, Op.IAdd) }],
  ['not-commutative', { instructionDescriptor: at(12, Op.ISub) }],
])('refuses: %s', (reason, change) => expectRefusal(swapCommutableOperands, { ...message, ...change }, given, reason));

testLaws(swapCommutableOperands);
