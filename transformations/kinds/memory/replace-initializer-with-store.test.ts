import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceInitializerWithStore } from './replace-initializer-with-store.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  - %11 = OpVariable %int_ptr Function %int_1
  + %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
  + OpStore %11 %int_1
    OpReturn`,
});
const message = { variableId: 11 };

test('the store follows the last variable', () => {
  expectRewrite(replaceInitializerWithStore, message, given);
});

test('an entry point fills a Private variable', () => {
  expectRewrite(
    replaceInitializerWithStore,
    message,
    fixture({
      globals: `
    %private_ptr = OpTypePointer Private %int
  - %11 = OpVariable %private_ptr Private %int_1
  + %11 = OpVariable %private_ptr Private`,
      body: `
    %10 = OpLabel
  + OpStore %11 %int_1
    OpReturn`,
    }),
  );
});

test('refuses: no-movable-initialiser', () =>
  expectRefusal(replaceInitializerWithStore, { ...message, variableId: 12 }, given, 'no-movable-initialiser'));

testGuards(replaceInitializerWithStore, {
  given: '%11 = OpVariable %Private_int Private %int_1',
  message,
  refusals: {
    'no-movable-initialiser': [
      { variableId: 77 },
      '%11 = OpIAdd %int %int_1 %int_1',
      '%11 = OpVariable %Private_block_int Private %null_block_int',
      'OpDecorate %11 Volatile',
      '%11 = OpVariable %Workgroup_int Workgroup %null_int',
      'OpCapability Linkage',
      '%main = OpFunction %void Pure %void_fn',
    ],
  },
});

testLaws(replaceInitializerWithStore);
