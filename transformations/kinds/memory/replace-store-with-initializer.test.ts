import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceStoreWithInitializer } from './replace-store-with-initializer.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  - %11 = OpVariable %int_ptr Function
  + %11 = OpVariable %int_ptr Function %int_1
    %12 = OpVariable %int_ptr Function
  - OpStore %11 %int_1
    %13 = OpLoad %int %11
    OpStore %11 %int_2
    OpBranch %20
    %20 = OpLabel
    OpStore %12 %int_2
    OpReturn`,
});
const message = { store: at(12, Op.Store) };

test('the first store goes', () => {
  expectRewrite(replaceStoreWithInitializer, message, given);
});

test.each([
  ['not-a-first-store-of-a-constant', { store: at(13, Op.Store) }],
  ['not-a-first-store-of-a-constant', { store: at(20, Op.Store) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceStoreWithInitializer, { ...message, ...change }, given, reason),
);

testGuards(replaceStoreWithInitializer, {
  given: '%11 = OpVariable %Function_int Function; ...; OpStore %11 %int_1',
  message: { store: at(10, Op.Store) },
  refusals: {
    'not-a-first-store-of-a-constant': [
      { store: at(77, Op.Store) },
      [
        '%11 = OpVariable %Function_int2 Function; -OpStore %11; %12 = OpAccessChain %Function_int %11 %int_1',
        { store: at(12, Op.AccessChain) },
      ],
      '%11 = OpVariable %Private_int Private',
      'OpStore %11 %undef_int',
      'OpStore %11 %int_1 Volatile',
    ],
  },
});

testLaws(replaceStoreWithInitializer);
