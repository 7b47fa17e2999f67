import { expect, test } from 'vitest';
import { StorageClass } from '../../../spirv/enums.generated.ts';
import { contextOf, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addGlobalVariable } from './add-global-variable.ts';

const given = fixture({
  globals: `
    %private_ptr = OpTypePointer Private %int
    %shared_ptr = OpTypePointer Workgroup %int
    %spec = OpSpecConstant %int 1
    %handle_ptr = OpTypePointer Private %int_ptr
  + %50 = OpVariable %private_ptr Private %int_1`,
});
const message = {
  freshId: 50,
  typeId: given.id('private_ptr'),
  storageClass: StorageClass.Private,
  initializerId: given.id('int_1'),
  valueIsIrrelevant: true,
};

test('the variable goes last, and its content may be irrelevant', () => {
  expect(expectRewrite(addGlobalVariable, message, given).facts.irrelevantPointees.has(50)).toBe(true);
});

test('from SPIR-V 1.4 on, entry points list it', () => {
  const modern = fixture({ version: '1.4', globals: '%private_ptr = OpTypePointer Private %int' });
  const context = contextOf(modern);
  const step = { ...message, typeId: modern.id('private_ptr'), initializerId: 0 };
  addGlobalVariable.apply(context, addGlobalVariable.check(context, step).plan, step);
  expect(context.module.entryPoints.first?.operands.at(-1)).toBe(50);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['storage-class-not-allowed', { storageClass: StorageClass.Function }],
  ['wrong-pointer-type', { typeId: given.id('shared_ptr') }],
  ['wrong-initialiser', { initializerId: given.id('spec') }],
  ['wrong-initialiser', { typeId: given.id('shared_ptr'), storageClass: StorageClass.Workgroup }],
  ['type-cannot-be-held', { typeId: given.id('handle_ptr'), initializerId: 0 }],
])('refuses: %s', (reason, change) => expectRefusal(addGlobalVariable, { ...message, ...change }, given, reason));

test('hazard: stage-has-no-workgroups', () =>
  expectHazard(
    addGlobalVariable,
    { ...message, typeId: given.id('shared_ptr'), storageClass: StorageClass.Workgroup, initializerId: 0 },
    given,
    'stage-has-no-workgroups',
  ));

const SHARED = { typeId: '%Workgroup_int', storageClass: StorageClass.Workgroup, initializerId: 0 };

testGuards(addGlobalVariable, {
  given: '',
  message: { ...message, typeId: '%Private_int', initializerId: 0 },
  accepted: [SHARED, ['version 1.4', SHARED]],
  refusals: {
    'wrong-initialiser': [
      { initializerId: '%uint_1' },
      { ...SHARED, initializerId: '%int_1' },
      ['%5 = OpSpecConstantComposite %int2 %int_1 %spec', { typeId: '%Private_int2', initializerId: 5 }],
    ],
    'type-cannot-be-held': [{ typeId: '%Private_void' }, { typeId: '%Private_half' }],
    'workgroup-memory-has-a-layout': [
      [
        'version 1.4; OpCapability WorkgroupMemoryExplicitLayoutKHR; OpExtension "SPV_KHR_workgroup_memory_explicit_layout"',
        SHARED,
      ],
    ],
  },
  hazards: { 'type-does-not-suit-a-variable': [{ typeId: '%Private_strided' }] },
});

testLaws(addGlobalVariable);
