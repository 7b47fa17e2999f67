// What a form does not suit, beyond the types that `expectFormsKeepMeaning` tries on it.
import { describe } from 'vitest';
import { Op } from '../../../../spirv/enums.generated.ts';
import { at, useAt } from '../../../../test-support/fixture.ts';
import { testGuards } from '../../../../test-support/guard-tables.ts';
import { detourThroughAggregate } from '../detour-through-aggregate.ts';
import { detourThroughFloatIdentity } from '../detour-through-float-identity.ts';
import { detourThroughIntegerFunctions } from '../detour-through-integer-functions.ts';
import { detourThroughMatrix } from '../detour-through-matrix.ts';
import { detourThroughPacking } from '../detour-through-packing.ts';
import { detourThroughSelect } from '../detour-through-select.ts';
import { detourThroughSignedness } from '../detour-through-signedness.ts';
import { detourThroughWidth } from '../detour-through-width.ts';
import { scalariseVectorOperation } from '../scalarise-vector-operation.ts';
import { vectoriseScalarOperation } from '../vectorise-scalar-operation.ts';

const copyOf = (type: string) => `%5 = OpConstantNull %${type}; %11 = OpCopyObject %${type} %5`;
const site = { idUseDescriptor: useAt(5, at(11, Op.CopyObject), 0), resultId: 11 };
const freshIds = Array.from({ length: 60 }, (_, at) => 100 + at);

for (const [kind, form, given, ...unsuited] of [
  [detourThroughAggregate, 'construct', copyOf('pair'), copyOf('array20_int')],
  [
    detourThroughFloatIdentity,
    'negate-twice',
    copyOf('float'),
    'stage Kernel',
    'version 1.4; OpCapability DenormFlushToZero',
  ],
  [detourThroughIntegerFunctions, 'clamp-to-itself', copyOf('int'), '%5 = OpUndef %int'],
  [detourThroughMatrix, 'as-row', copyOf('float'), 'stage Kernel'],
  [detourThroughPacking, 'quantised-byte', copyOf('uint'), 'stage Kernel'],
  [detourThroughSelect, 'one-condition', `version 1.4; ${copyOf('pair')}`, '-version 1.4'],
  [detourThroughSelect, 'inside-composite', `version 1.4; ${copyOf('pair')}`, '-version 1.4', copyOf('array20_int')],
  [detourThroughSignedness, 'neutral', copyOf('uint'), 'stage Kernel'],
  [
    detourThroughWidth,
    'wider-float',
    `%5 = OpFNegate %float %float_1; %11 = OpCopyObject %float %5`,
    '%5 = OpBitcast %float %int_1',
    '%12 = OpBitcast %int %5',
    'stage Kernel',
  ],
  [
    scalariseVectorOperation,
    'construct',
    '%11 = OpBitcast %int2 %null_float2',
    '%11 = OpBitcast %int2 %long_1',
    '%11 = OpBitcast %int %float_1',
    '%11 = OpExtInst %float2 %glsl Normalize %null_float2',
  ],
  [
    vectoriseScalarOperation,
    'among-constants',
    '%11 = OpIMul %int %int_1 %int_2',
    '%11 = OpSDiv %int %int_1 %int_2',
    '%11 = OpShiftLeftLogical %int %int_1 %int_2',
    '%11 = OpIMul %int2 %null_int2 %null_int2',
  ],
])
  describe(`${kind.kind} ${form}`, () =>
    testGuards(kind, {
      given,
      message: { ...site, form, parameter: [], freshIds },
      refusals: { 'form-does-not-suit': unsuited },
    }));
