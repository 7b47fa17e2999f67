import { expect, test } from 'vitest';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { pushIdThroughVariable } from './push-id-through-variable.ts';

const given = fixture({
  facts: [{ functionIsLivesafeFact: { functionId: 40 } }],
  globals: '%private_ptr = OpTypePointer Private %int',
  body: `
    %10 = OpLabel
  + %51 = OpVariable %int_ptr Function %int_0
    %11 = OpIAdd %int %int_1 %int_2
  + OpStore %51 %11
  + %50 = OpLoad %int %51
    OpReturn
    %20 = OpLabel
    OpReturn`,
  functions: `
    %40 = OpFunction %void None %void_fn
    %41 = OpLabel
    OpReturn
    OpFunctionEnd
    %42 = OpFunction %void Pure %void_fn
    %43 = OpLabel
    OpReturn
    OpFunctionEnd`,
});
const message = {
  valueId: 11,
  valueSynonymId: 50,
  variableId: 51,
  initializerId: given.id('int_0'),
  variableStorageClass: StorageClass.Function,
  instructionDescriptor: at(11, Op.Return),
};
const throughPrivate = { valueId: given.id('int_1'), variableStorageClass: StorageClass.Private };

test('the loaded value is a synonym', () => {
  expect(expectRewrite(pushIdThroughVariable, message, given).facts.synonyms.areSynonymous(datum(50), datum(11))).toBe(
    true,
  );
});

test.each([
  ['id-in-use', { variableId: 50 }],
  ['no-insertion-point', { instructionDescriptor: at(11, Op.Kill) }],
  ['unreachable-block', { instructionDescriptor: at(20, Op.Return) }],
  ['value-unavailable', { instructionDescriptor: at(11, Op.IAdd) }],
  ['storage-class-not-allowed', { variableStorageClass: StorageClass.Workgroup }],
  ['no-pointer-type', { valueId: given.id('float_1') }],
  ['wrong-initialiser', { initializerId: 11 }],
])('refuses: %s', (reason, change) => expectRefusal(pushIdThroughVariable, { ...message, ...change }, given, reason));

test.each([
  ['function-may-be-reentered', { ...throughPrivate, instructionDescriptor: at(41, Op.Return) }],
  ['breaks-function-control', { ...throughPrivate, instructionDescriptor: at(43, Op.Return) }],
])('hazard: %s', (reason, change) => expectHazard(pushIdThroughVariable, { ...message, ...change }, given, reason));

testGuards(pushIdThroughVariable, {
  given: '%11 = OpCopyObject %int %int_1; %Function_int',
  message: { ...message, initializerId: '%int_0', instructionDescriptor: END },
  refusals: {
    'no-insertion-point': [
      ['%12 = OpVariable %Function_int Function', { valueId: '%int_1', instructionDescriptor: at(12, Op.Variable) }],
    ],
    'value-unavailable': [{ valueId: '%int' }, { valueId: '%gives_int' }],
  },
});

testLaws(pushIdThroughVariable);
