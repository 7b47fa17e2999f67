import { Op, SelectionControl } from '../../../spirv/enums.generated.ts';
import { blockHolding } from '../../compat/graph-readings.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

const BOTH_HINTS = SelectionControl.Flatten | SelectionControl.DontFlatten;

/** Sets the Flatten or DontFlatten hint of a selection. Meaning is preserved: it is only a hint. */
export const setSelectionControl = defineTransformation({
  kind: 'set_selection_control',
  summary: 'Sets the flattening hint of a selection.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { blockId, selectionControl }) {
    const merge = blockHolding(module, blockId)?.merge;
    if (merge?.opcode !== Op.SelectionMerge) return refuse('not-a-selection-header');
    if (selectionControl > BOTH_HINTS) return refuse('unknown-control');
    return accept(merge, selectionControl === BOTH_HINTS && 'contradictory-hints');
  },

  apply({ edit }, merge, { selectionControl }) {
    edit.setOperand(merge, 1, selectionControl);
  },

  propose({ sites, choose }) {
    const merge = sites.withOpcode([Op.SelectionMerge]);
    return merge && { blockId: merge.block.id, selectionControl: (merge.operands[1] + choose.between(1, 2)) % 3 };
  },
});
