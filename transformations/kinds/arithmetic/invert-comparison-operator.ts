import { value } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';

const PAIRS: readonly (readonly [Op, Op])[] = [
  [Op.IEqual, Op.INotEqual],
  [Op.SLessThan, Op.SGreaterThanEqual],
  [Op.SGreaterThan, Op.SLessThanEqual],
  [Op.ULessThan, Op.UGreaterThanEqual],
  [Op.UGreaterThan, Op.ULessThanEqual],
  [Op.FOrdEqual, Op.FUnordNotEqual],
  [Op.FOrdNotEqual, Op.FUnordEqual],
  [Op.FOrdLessThan, Op.FUnordGreaterThanEqual],
  [Op.FOrdGreaterThan, Op.FUnordLessThanEqual],
  [Op.FOrdLessThanEqual, Op.FUnordGreaterThan],
  [Op.FOrdGreaterThanEqual, Op.FUnordLessThan],
];
const OPPOSITES = new Map<Op, Op>([...PAIRS, ...PAIRS.map(([a, b]) => [b, a] as const)]);
const COMPARISONS = [...OPPOSITES.keys()];

/** Turns `a < b` into `!(a >= b)`, and so on. The opposite of an ordered comparison is unordered, so NaNs agree too. */
export const invertComparisonOperator = defineTransformation({
  kind: 'invert_comparison_operator',
  summary: 'Replaces a comparison by the negation of its opposite.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module }, { operatorId, freshId }) {
    const comparison = placedDefinition(module, operatorId);
    const opposite = comparison && OPPOSITES.get(comparison.opcode);
    if (!comparison || opposite === undefined) return refuse('not-a-comparison');
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const hazard = hasDecoration(module, operatorId, Decoration.FPFastMathMode) && 'loses-decorations';
    return accept({ comparison, opposite }, hazard);
  },

  apply({ edit }, { comparison, opposite }, { operatorId, freshId }) {
    edit.rewrite(comparison, opposite, comparison.operands, comparison.typeId, freshId);
    edit.insertAfter(comparison, value(Op.LogicalNot, comparison.typeId, operatorId, freshId));
  },

  propose({ sites, fresh }) {
    const comparison = sites.withOpcode(COMPARISONS);
    return comparison && { operatorId: comparison.id, freshId: fresh() };
  },
});
