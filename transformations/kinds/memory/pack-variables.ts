import type { PackedVariable } from '../../../proto/messages.generated.ts';
import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, variable } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  componentOpcodeOf,
  isLocalData,
  isScalarType,
  isSmallData,
  isWordType,
  pointeeOf,
  storageClassOf,
  typeAtPath,
} from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawOrMake, VARIABLE_MAKERS } from '../../shared/pointers/pointer-sites.ts';
import { declareVariable, drawVariableType, isConstantOfType } from '../../shared/pointers/variables.ts';
import { obfuscateOperands } from '../../shared/values/uniform-obfuscation.ts';
import { literalIndex, supplyIndex } from './chains.ts';
import { derivedPointers, localVariable } from './variable-uses.ts';

/**
 * Gives local variables a place each in one new struct, array, matrix or vector. Each keeps its id, as an access chain
 * at the top of the function, followed by a store of its initialiser. The places do not overlap, so meaning is preserved.
 */
export const packVariables = defineTransformation({
  kind: 'pack_variables',
  summary: 'Packs local variables into one composite variable.',
  weight: 6,
  freshIds: freshIdOf,

  check({ module, facts }, { freshId, pointerTypeId, initializerId, member }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const type = pointeeOf(module, pointerTypeId);
    if (storageClassOf(module, pointerTypeId) !== StorageClass.Function || !isLocalData(module, type))
      return refuse('wrong-pointer-type');
    if (initializerId && !isConstantOfType(module, initializerId, type)) return refuse('wrong-initialiser');
    const packed: Placed[] = [];
    const paths: number[][] = [];
    for (const { variableId, indexId } of member) {
      const local = localVariable(module, variableId);
      if (!local || !canPack(module, local) || packed.includes(local)) return refuse('variable-cannot-be-packed');
      if (local.block !== (packed[0] ?? local).block) return refuse('different-functions');
      const isIndex = (id: Id): boolean => isWordType(module, module.typeOf(id)) && !facts.isIrrelevant(id);
      const path = indexId.map(
        (id) => (isIndex(id) ? literalIndex(module, id) : undefined) ?? Number.POSITIVE_INFINITY,
      );
      if (typeAtPath(module, type, path) !== pointeeOf(module, local.typeId)) return refuse('wrong-place');
      if (paths.some((other) => other.every((index, at) => index === (path[at] ?? index))))
        return refuse('places-overlap');
      packed.push(local);
      paths.push(path);
    }
    return packed.length > 0 ? accept(packed) : refuse('no-variables');
  },

  apply(context, packed, { freshId, pointerTypeId, initializerId, member }) {
    const { edit } = context;
    const { block } = packed[0];
    const top = firstInsertionPoint(block);
    declareVariable(context, variable(pointerTypeId, freshId, StorageClass.Function, initializerId), block.fn);
    for (const [at, local] of packed.entries()) {
      const initialiser = local.operands[1];
      edit.moveBefore(top, local);
      edit.rewrite(local, Op.AccessChain, [freshId, ...member[at].indexId]);
      if (initialiser) edit.insertBefore(top, statement(Op.Store, local.id, initialiser));
    }
  },

  propose(proposer) {
    const { module, supply, choose, fresh } = proposer;
    const suits = (local: Instruction): boolean =>
      local.opcode === Op.Variable &&
      isSmallData(module, pointeeOf(module, local.typeId), 16) &&
      canPack(module, local);
    const first = drawOrMake(proposer, [Op.Variable], suits, VARIABLE_MAKERS);
    if (!first) return undefined;
    const locals: Instruction[] = [first];
    for (let next = first.next; next && suits(next) && choose.chance(0.5); next = next.next) locals.push(next);
    let { type, places } = wrap(
      proposer,
      locals.map(({ typeId }) => pointeeOf(module, typeId)),
    );
    let paths = places.map((place) => [place]);
    while (choose.chance(0.3) && isSmallData(module, type, 16)) {
      ({ type, places } = wrap(proposer, [type]));
      paths = paths.map((path) => [places[0], ...path]);
    }
    const member = locals.map(
      ({ id }, at): PackedVariable => ({
        variableId: id,
        indexId: paths[at].map((index) => supplyIndex(proposer, index)),
      }),
    );
    return {
      pointerTypeId: supply.pointerType(StorageClass.Function, type),
      initializerId: choose.chance() ? 0 : choose.chance() ? supply.null(type) : supply.zero(type),
      member,
      freshId: fresh(),
    };
  },

  followUp(proposer, { member }) {
    for (const { variableId } of member)
      if (proposer.choose.chance(0.3))
        obfuscateOperands(proposer, proposer.module.definition(variableId) as Instruction);
    proposer.recommend(['widen_memory_access', 'load_through_copy', 'retype_variable', 'join_access_chains']);
  },

  *simplify(message) {
    if (message.member.length > 1) for (const one of message.member) yield { ...message, member: [one] };
    if (message.initializerId) yield { ...message, initializerId: 0 };
  },
});

function canPack(module: Module, { id, typeId }: Instruction): boolean {
  return (
    isLocalData(module, pointeeOf(module, typeId)) &&
    !isDecorated(module, id) &&
    derivedPointers(module, id) !== undefined
  );
}

/** Draws a composite type with a place for each of the parts, and perhaps spare ones. */
function wrap(proposer: Proposer, parts: readonly Id[]): { type: Id; places: number[] } {
  const { module, supply, choose } = proposer;
  const [part] = parts;
  const count = parts.length + choose.below(3);
  const places = choose.permutation(count).slice(0, parts.length);
  if (parts.some((other) => other !== part) || choose.chance(0.4)) {
    const spare = (): Id => {
      if (choose.chance(0.1)) return supply.structType([]);
      return choose.chance() && isSmallData(module, part, 4) ? part : drawVariableType(proposer, 4);
    };
    const members = times(count, (at) => parts[places.indexOf(at)] ?? spare());
    return { type: supply.structType(members), places };
  }
  if (count >= 2 && count <= 4 && choose.chance()) {
    if (isScalarType(module, part)) return { type: supply.vectorType(part, count), places };
    if (module.isShader && componentOpcodeOf(module, part) === Op.TypeFloat)
      return { type: supply.matrixType(part, count), places };
  }
  return { type: supply.arrayType(part, count), places };
}
