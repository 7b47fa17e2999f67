import { Op } from '../../../spirv/enums.generated.ts';
import { at, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { applyRespelling, checkRespelling } from './equal-constants.ts';

const using = (opcode: Op, slot: number) => ({ use: useAt(5, at(11, opcode), slot) });

testGuards(
  { check: checkRespelling, apply: applyRespelling },
  {
    given: '%5 = OpConstant %int 1; %6 = OpSpecConstant %int 1; %11 = OpSNegate %int %5',
    message: { ...using(Op.SNegate, 0), replacementId: 6 },
    refusals: {
      'no-such-use': [using(Op.Not, 0)],
      'types-differ': ['%6 = OpConstant %uint 1'],
      'value-unknown': ['%5 = OpUndef %int', 'OpDecorate %6 SpecId 0', 'irrelevant %6'],
      'values-differ': ['%6 = OpConstant %int 2'],
      'operand-cannot-change': [['%11 = OpAccessChain %Private_float %var_Private_pair %5', using(Op.AccessChain, 1)]],
      'operand-not-known-to-be-replaceable': [
        [
          '%11 = OpAccessChain %UniformConstant_sampler %var_UniformConstant_array2_sampler %5',
          using(Op.AccessChain, 1),
        ],
      ],
    },
  },
);
