// What may be declared in a shader, but not in a kernel.

import { test } from 'vitest';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { addConstantNull } from './add-constant-null.ts';
import { addNoContractionDecoration } from './add-no-contraction-decoration.ts';
import { addRelaxedDecoration } from './add-relaxed-decoration.ts';
import { addSpecConstantOp } from './add-spec-constant-op.ts';
import { addTypeMatrix } from './add-type-matrix.ts';
import { addTypePointer } from './add-type-pointer.ts';

const kernel = fixture({
  facts: [{ blockIsDeadFact: { blockId: 12 } }],
  module: `; Version: 1.3
    OpCapability Addresses OpCapability Linkage OpCapability Kernel OpMemoryModel Physical64 OpenCL
    %1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeFloat 32 %4 = OpTypeVector %3 2 %5 = OpTypePointer Function %3
    %6 = OpConstant %3 1
    %10 = OpFunction %1 None %2 %11 = OpLabel OpReturn %12 = OpLabel %13 = OpFAdd %3 %6 %6 OpReturn OpFunctionEnd`,
});
const quantising = { typeId: 3, opcode: Op.QuantizeToF16, operand: [{ operandType: 1, operandData: [6] }] };

test.each([
  ['type-has-no-null', addConstantNull, { typeId: 5 }],
  ['needs-shader-capability', addNoContractionDecoration, { resultId: 13 }],
  ['needs-shader-capability', addRelaxedDecoration, { resultId: 13 }],
  ['operation-not-allowed', addSpecConstantOp, quantising],
  ['operation-not-allowed', addSpecConstantOp, { ...quantising, opcode: Op.Transpose }],
  ['no-matrix-capability', addTypeMatrix, { columnTypeId: 4, columnCount: 2 }],
  ['storage-class-not-allowed', addTypePointer, { storageClass: StorageClass.Private, baseTypeId: 3 }],
  ['storage-class-not-allowed', addTypePointer, { storageClass: StorageClass.StorageBuffer, baseTypeId: 3 }],
])('a kernel refuses: %s', (reason, kind, message) => expectRefusal(kind, { freshId: 50, ...message }, kernel, reason));
