import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isExtInst } from '../../../spirv/opcodes.ts';
import { encodeString } from '../../../spirv/strings.ts';
import { holdsStorageOnlyType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { drawOddName, isLiteralString } from './odd-names.ts';

/** What translators to other languages declare by name. */
const NAMED: readonly Op[] = [
  Op.Variable,
  Op.Variable,
  Op.Function,
  Op.FunctionParameter,
  Op.TypeStruct,
  Op.Phi,
  Op.Load,
  Op.FunctionCall,
  Op.SpecConstant,
  Op.ConstantComposite,
];

/** Names an id or a struct member, often with a keyword or a name that is in use. Names have no meaning. */
export const setDebugName = defineTransformation({
  kind: 'set_debug_name',
  summary: 'Gives an id or a member an odd or clashing name.',
  weight: 3,
  freshIds: () => [],

  check({ module }, { targetId, isMember, member, name }) {
    const target = module.definition(targetId);
    if (!target || isExtInst(target.opcode) || (target.list !== module.globals && !target.fn))
      return refuse('cannot-be-named');
    // spirv-val takes a name for a use, and allows such a value very few.
    if (holdsStorageOnlyType(module, target.typeId)) return refuse('storage-only-type');
    if (isMember && (target.opcode !== Op.TypeStruct || member >= target.operands.length))
      return refuse('no-such-member');
    return isLiteralString(name) ? accept(undefined) : refuse('not-a-literal-string');
  },

  apply({ module, edit }, _, { targetId, isMember, member, name }) {
    const opcode = isMember ? Op.MemberName : Op.Name;
    const operands = [targetId, ...(isMember ? [member] : []), ...encodeString(name)];
    const old = module
      .usersOf(targetId)
      .filter((user) => user.opcode === opcode && (!isMember || user.operands[1] === member));
    for (const each of old) edit.remove(each);
    edit.insert(module.names, statement(opcode, ...operands));
  },

  propose(proposer) {
    const { module, choose } = proposer;
    const opcode = choose.find(NAMED, (each) => module.withOpcode(each).length > 0);
    if (opcode === undefined) return undefined;
    const { id, operands } = choose.oneOf(module.withOpcode(opcode));
    const isMember = opcode === Op.TypeStruct && choose.chance();
    return {
      targetId: id,
      isMember,
      member: isMember ? choose.below(operands.length) : 0,
      name: drawOddName(proposer),
    };
  },
});
