import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawNewLiteral, drawSwitch, findSwitch, fixedBitsOf, writeSwitch } from './switches.ts';

const BIJECTIONS: ReadonlyMap<Op, (literal: bigint, constant: bigint) => bigint> = new Map([
  [Op.IAdd, (literal: bigint, constant: bigint) => literal + constant],
  [Op.ISub, (literal: bigint, constant: bigint) => literal - constant],
  [Op.IMul, (literal: bigint, constant: bigint) => literal * constant],
  [Op.BitwiseXor, (literal: bigint, constant: bigint) => literal ^ constant],
]);

/**
 * Passes a switch's selector and all its literals through one invertible function: adding, subtracting or xoring a
 * constant, or multiplying by an odd one. This gives negative, sparse and extreme literals.
 *
 * Meaning is preserved: two integers are equal exactly if their images are.
 */
export const remapSwitchSelector = defineTransformation({
  kind: 'remap_switch_selector',
  summary: "Maps a switch's selector and literals through an invertible operation.",
  weight: 2,
  freshIds: freshIdOf,

  check(context, { headerId, opcode, constantId, freshId }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const found = findSwitch(module, headerId);
    if (!found) return refuse('not-a-switch');
    const map = BIJECTIONS.get(opcode);
    const constant = module.typeOf(constantId) === found.type ? fixedBitsOf(context, constantId) : undefined;
    if (!map || constant === undefined || (opcode === Op.IMul && constant % 2n === 0n)) return refuse('not-invertible');
    return accept({
      ...found,
      cases: found.cases.map(({ literal, target }) => ({ literal: map(literal, constant), target })),
    });
  },

  apply({ edit }, changed, { opcode, constantId, freshId }) {
    edit.insertBefore(changed.header.end, value(opcode, changed.type, freshId, changed.selector, constantId));
    writeSwitch(edit, { ...changed, selector: freshId });
  },

  propose(proposer) {
    const { choose, supply, fresh } = proposer;
    const found = drawSwitch(proposer, ({ cases }) => cases.length > 0);
    if (!found) return undefined;
    const opcode = choose.oneOf([...BIJECTIONS.keys()]);
    const constant = drawNewLiteral(proposer, found) | (opcode === Op.IMul ? 1n : 0n);
    return { headerId: found.header.id, opcode, constantId: supply.constant(found.type, constant), freshId: fresh() };
  },
});
