import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { makeAccessAtomic } from './make-access-atomic.ts';

const message = { access: at(11, Op.Load), scopeId: 22, semanticsId: 25 };
const accessing = (lines) =>
  fixture({
    stage: 'GLCompute',
    globals: SYNCHRONISATION_GLOBALS,
    body: `%10 = OpLabel %9 = OpVariable %int_ptr Function\n${lines}\nOpReturn`,
  });
const given = accessing(`
  - %11 = OpLoad %int %21
  + %11 = OpAtomicLoad %int %21 %22 %25
    %12 = OpLoad %int %9
    %13 = OpLoad %int %21 Volatile`);

test('a load', () => {
  expectRewrite(makeAccessAtomic, message, given);
});

test('a store', () => {
  const storing = accessing('- OpStore %21 %int_1\n+ OpAtomicStore %21 %22 %25 %int_1');
  expectRewrite(makeAccessAtomic, { ...message, access: at(10, Op.Store) }, storing);
});

test.each([
  ['class-has-no-atomics', { access: at(12, Op.Load) }],
  ['access-is-not-plain', { access: at(13, Op.Load) }],
  ['wrong-scope', { scopeId: 23 }],
  ['wrong-semantics', { semanticsId: 23 }],
])('refuses: %s', (reason, change) => expectRefusal(makeAccessAtomic, { ...message, ...change }, given, reason));

testLaws(makeAccessAtomic);
