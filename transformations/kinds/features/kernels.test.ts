// Features that a kernel cannot be given, or must give up.

import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { addBarrier } from './add-barrier.ts';
import { makeAccessAtomic } from './make-access-atomic.ts';
import { raiseVersion } from './raise-version.ts';
import { widenMemoryScope } from './widen-memory-scope.ts';

const kernel = (line) =>
  fixture({
    module: `; Version: 1.3
      OpCapability Addresses OpCapability Linkage OpCapability Kernel OpMemoryModel Physical64 OpenCL
      %1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeInt 32 0
      %4 = OpTypePointer Workgroup %3 %5 = OpVariable %4 Workgroup
      %6 = OpTypeFloat 32 %7 = OpConstant %6 1 %8 = OpTypeBool
      %20 = OpConstant %3 0 %21 = OpConstant %3 1 %22 = OpConstant %3 2 %23 = OpConstant %3 72 %24 = OpConstant %3 264
      %9 = OpFunction %1 None %2 %10 = OpLabel ${line} OpReturn OpFunctionEnd`,
  });
const barrier = { insertBefore: at(10, Op.Return), executionScopeId: 0, memoryScopeId: 21, semanticsId: 23 };

test.each([
  ['wrong-scope', addBarrier, barrier, ''],
  [
    'class-has-no-atomics',
    makeAccessAtomic,
    { access: at(10, Op.Store), scopeId: 21, semanticsId: 20 },
    'OpStore %5 %21',
  ],
  [
    'not-an-atomic-or-barrier',
    widenMemoryScope,
    { instruction: at(10, Op.MemoryBarrier), scopeId: 21 },
    'OpMemoryBarrier %22 %24',
  ],
  [
    'opcode-is-dropped',
    raiseVersion,
    { minorVersion: 4 },
    '%11 = OpAtomicCompareExchangeWeak %3 %5 %22 %20 %20 %21 %21',
  ],
  ['opcode-is-dropped', raiseVersion, { minorVersion: 6 }, '%11 = OpLessOrGreater %8 %7 %7'],
])('a kernel refuses: %s', (reason, kind, message, line) => expectRefusal(kind, message, kernel(line), reason));
