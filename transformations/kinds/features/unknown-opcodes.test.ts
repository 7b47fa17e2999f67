// An opcode from a newer grammar may use any id. The validator does not know it either, so it is not asked.

import { expect, test } from 'vitest';
import { fixture } from '../../../test-support/fixture.ts';
import { Context } from '../../engine/context.ts';
import { moveGlobal } from './move-global.ts';
import { raiseVersion } from './raise-version.ts';
import { renumberId } from './renumber-id.ts';

const { before } = fixture({
  globals: '%20 = OpConstant %int 7 %22 = OpUndef %int %21 = OpUndef %uint',
  body: '%10 = OpLabel !0x0002fff0 !20 OpReturn',
});

test.each([
  ['not-a-movable-global', moveGlobal, { globalId: 20, beforeId: 21 }],
  ['unknown-variables', raiseVersion, { minorVersion: 4 }],
  ['too-many-users', renumberId, { id: 20, freshId: 50 }],
])('refuses: %s', (reason, kind, message) => expect(kind.check(new Context(before), message).refusal).toBe(reason));
