import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { SYNCHRONISATION_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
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
  ['not-a-load-or-store', { access: at(99, Op.Load) }],
  ['not-a-load-or-store', { access: at(10, Op.Return) }],
  ['wrong-scope', { scopeId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(makeAccessAtomic, { ...message, ...change }, given, reason));

const loading = ({ type = '%int', storageClass = 'StorageBuffer', decorations = '', stage = 'GLCompute' }) =>
  fixture({
    stage,
    header: 'OpCapability VariablePointers',
    annotations: `OpDecorate %2 Block OpMemberDecorate %2 0 Offset 0 ${decorations}`,
    globals: `
      %2 = OpTypeStruct ${type} %3 = OpTypePointer ${storageClass} %2 %4 = OpVariable %3 ${storageClass}
      %5 = OpTypePointer ${storageClass} ${type} %22 = OpConstant %uint 1 %25 = OpConstant %uint 0`,
    functions: `
      %30 = OpFunction %void Pure %void_fn %10 = OpLabel
      %6 = OpAccessChain %5 %4 %int_0 %11 = OpLoad ${type} %6
      ${storageClass === 'Uniform' ? '' : `%7 = OpSelect %5 %true %6 %6 %12 = OpLoad ${type} %7`}
      OpReturn OpFunctionEnd`,
  });

test.each([
  ['type-has-no-atomics', 11, { type: '%float' }],
  ['class-has-no-atomics', 11, { storageClass: 'Uniform' }],
  ['class-has-no-atomics', 12, {}],
  ['access-is-not-plain', 11, { decorations: 'OpDecorate %11 RelaxedPrecision' }],
  ['access-is-not-plain', 11, { decorations: 'OpDecorate %4 Volatile' }],
  ['load-outside-compute', 11, { stage: 'Fragment' }],
])('refuses: %s, for load %i with %j', (reason, load, parts) =>
  expectRefusal(makeAccessAtomic, { ...message, access: at(load, Op.Load) }, loading(parts), reason),
);

test('hazard: breaks-function-control', () =>
  expectHazard(makeAccessAtomic, message, loading({}), 'breaks-function-control'));

test('an untyped pointer has no atomics', () => {
  const header = 'OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"';
  const globals = '%2 = OpTypeUntypedPointerKHR StorageBuffer %3 = OpUntypedVariableKHR %2 StorageBuffer';
  const body = '%10 = OpLabel %11 = OpLoad %int %3 OpReturn';
  expectRefusal(makeAccessAtomic, message, fixture({ header, globals, body }), 'class-has-no-atomics');
});

testLaws(makeAccessAtomic);
