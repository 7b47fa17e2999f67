import type { Kind } from '../../proto/schema.ts';
import type { Proposer } from '../engine/generation/proposer.ts';

const TRIED_ON_A_COPY: readonly Kind[] = ['add_function', 'add_spec_constant_op'];
const CLONING_LINES: readonly Kind[] = [
  'duplicate_region_with_selection',
  'inline_function',
  'propagate_instruction_down',
  'propagate_instruction_up',
];

/**
 * Some kinds number debug marks from the id bound, which is where a proposal's fresh ids start too. That gets the step
 * refused or, in spirv-fuzz alone, an invalid module. A spare declaration lifts the bound over those ids first.
 */
export function makeRoomForMarks({ portable, supply, declare }: Proposer, kind: Kind): void {
  if (TRIED_ON_A_COPY.includes(kind) || (portable && CLONING_LINES.includes(kind)))
    declare('add_global_undef', { typeId: supply.intType() });
}
