import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, useAt } from '../../../test-support/fixture.ts';
import { expectFormsKeepMeaning } from '../../../test-support/forms.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceConstantWithOpaqueValue } from './replace-constant-with-opaque-value.ts';

test('every form keeps every bit', () => expectFormsKeepMeaning(replaceConstantWithOpaqueValue));

const using = (opcode: Op, slot: number) => ({ idUseDescriptor: useAt(5, at(11, opcode), slot) });

testGuards(replaceConstantWithOpaqueValue, {
  given: '%5 = OpConstant %int 1; %11 = OpSNegate %int %5',
  message: {
    ...using(Op.SNegate, 0),
    form: 'plus-zero',
    parameter: [],
    freshIds: Array.from({ length: 40 }, (_, at) => 50 + at),
  },
  refusals: {
    'operand-cannot-change': [['%11 = OpAccessChain %Private_float %var_Private_pair %5', using(Op.AccessChain, 1)]],
    'operand-not-known-to-be-replaceable': [
      ['%11 = OpAccessChain %UniformConstant_sampler %var_UniformConstant_array2_sampler %5', using(Op.AccessChain, 1)],
    ],
    'form-does-not-suit': ['%5 = OpSpecConstant %int 1', '%5 = OpConstant %long 1; %11 = OpSNegate %long %5'],
  },
});

testLaws(replaceConstantWithOpaqueValue);
