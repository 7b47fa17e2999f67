import { typeDeclaration } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import { MAX_MEMBERS } from '../../../spirv/limits.ts';
import { times } from '../../../spirv/lists.ts';
import { isLocalData, isPlainData, isSmallData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal, DATA_TYPES, partRefusal } from '../../shared/types/type-rules.ts';

/** Declares a struct type, which may have the shape of another. An unused declaration changes nothing. */
export const addTypeStruct = defineTransformation({
  kind: 'add_type_struct',
  summary: 'Declares a struct type.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { freshId, memberTypeId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (memberTypeId.length > MAX_MEMBERS) return refuse('too-many-members');
    for (const member of memberTypeId) {
      const refusal = partRefusal(module, member);
      if (refusal) return refuse(refusal);
      if (module.opcodeOf(member) === Op.TypeStruct && hasDecoration(module, member, Decoration.BuiltIn))
        return refuse('holds-built-ins');
    }
    const isPlain = memberTypeId.every((member) => isPlainData(module, member));
    return accept(typeDeclaration(Op.TypeStruct, freshId, ...memberTypeId), !isPlain && 'member-is-not-plain-data');
  },

  apply: appendGlobal,

  propose({ module, sites, choose, fresh }) {
    const member = (): number =>
      sites.type(DATA_TYPES, (type) => isLocalData(module, type) && isSmallData(module, type, 8));
    return { freshId: fresh(), memberTypeId: times(choose.between(1, 4), member) };
  },
});
