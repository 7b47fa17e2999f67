import { statement, typeDeclaration } from '../../../spirv/build.ts';
import { type AppliedDecoration, decorationsOf, WHOLE } from '../../../spirv/decorations.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { holdsStorageOnlyType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

const MAX_TARGET_WORDS = 64;

// biome-ignore format: a table
const GROUPABLE: readonly Decoration[] = [
  Decoration.RelaxedPrecision, Decoration.NoContraction, Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid,
  Decoration.Invariant, Decoration.Location, Decoration.Binding, Decoration.DescriptorSet, Decoration.Offset,
  Decoration.ArrayStride, Decoration.MatrixStride, Decoration.ColMajor, Decoration.RowMajor, Decoration.Block,
  Decoration.NonWritable, Decoration.NonReadable, Decoration.Restrict, Decoration.Coherent, Decoration.Volatile,
];

/**
 * Applies a decoration through a decoration group, new or shared, in place of an OpDecorate or OpMemberDecorate.
 * Meaning is preserved: the target has the same decorations as before.
 */
export const groupDecoration = defineTransformation({
  kind: 'group_decoration',
  summary: 'Applies a decoration through a decoration group.',
  weight: 1,
  freshIds: ({ groupId }) => [groupId],

  check({ module }, { targetId, isMember, member, decoration, groupId }) {
    const direct = module.usersOf(targetId).filter((user) => {
      const { opcode, operands } = user;
      const isOnTarget = isMember ? opcode === Op.MemberDecorate && operands[1] === member : opcode === Op.Decorate;
      return isOnTarget && contentOf(user)[0] === decoration;
    });
    if (direct.length !== 1 || module.opcodeOf(targetId) === Op.DecorationGroup) return refuse('no-such-decoration');
    const isAlike = (other: AppliedDecoration): boolean =>
      other.decoration === decoration && other.member === (isMember ? member : WHOLE);
    if (decorationsOf(module, targetId).filter(isAlike).length > 1) return refuse('already-in-a-group');
    if (!GROUPABLE.includes(decoration)) return refuse('decoration-is-not-groupable');
    if (holdsStorageOnlyType(module, module.typeOf(targetId))) return refuse('storage-only-type');
    return module.isFresh(groupId) || holdsOnly(module, groupId, direct[0]) ? accept(direct[0]) : refuse('wrong-group');
  },

  apply({ module, edit }, direct, { targetId, isMember, member, groupId }) {
    const { annotations } = module;
    edit.remove(direct);
    if (module.isFresh(groupId)) {
      edit.insert(annotations, statement(Op.Decorate, groupId, ...contentOf(direct)));
      edit.insert(annotations, typeDeclaration(Op.DecorationGroup, groupId));
    }
    const opcode = isMember ? Op.GroupMemberDecorate : Op.GroupDecorate;
    const target = isMember ? [targetId, member] : [targetId];
    const applying = module
      .usersOf(groupId)
      .find((user) => user.opcode === opcode && user.operands.length < MAX_TARGET_WORDS);
    if (applying) edit.appendOperands(applying, ...target);
    else edit.insert(annotations, statement(opcode, groupId, ...target));
  },

  propose({ module, choose, fresh, enable }) {
    const draw = (opcode: Op): Instruction | undefined =>
      choose.find(
        module.withOpcode(opcode),
        (at) => GROUPABLE.includes(contentOf(at)[0]) && module.opcodeOf(at.operands[0]) !== Op.DecorationGroup,
      );
    const direct =
      (choose.chance(0.4) && draw(Op.MemberDecorate)) ||
      draw(Op.Decorate) ||
      (enable('add_no_contraction_decoration') && draw(Op.Decorate));
    if (!direct) return undefined;
    const isMember = direct.opcode === Op.MemberDecorate;
    const group = choose.find(module.withOpcode(Op.DecorationGroup), ({ id }) => holdsOnly(module, id, direct));
    return {
      targetId: direct.operands[0],
      isMember,
      member: isMember ? direct.operands[1] : 0,
      decoration: contentOf(direct)[0],
      groupId: group?.id ?? fresh(),
    };
  },
});

/** The decoration and its literals. */
function contentOf({ opcode, operands }: Instruction): number[] {
  return operands.slice(opcode === Op.MemberDecorate ? 2 : 1);
}

function holdsOnly(module: Module, group: Id, direct: Instruction): boolean {
  if (module.opcodeOf(group) !== Op.DecorationGroup) return false;
  const [only, other] = decorationsOf(module, group, false);
  return only !== undefined && !other && sameWords([only.decoration, ...only.literals], contentOf(direct));
}
