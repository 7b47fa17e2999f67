// Twins are struct or array types with different ids and the same shape. Compilers that go by shape mix them up.
import { value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { isLocalData } from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { constantWords } from '../../shared/values/constant-values.ts';
import { supplySpecConstant } from '../../shared/values/spec-constant-trees.ts';
import { elementTypesOf } from './elements.ts';

/** How a value of a type becomes one of its twin, or the other way round. */
interface Conversion {
  readonly elements: readonly Id[];
  /** With OpCopyLogical, rather than element by element. */
  readonly isLogical: boolean;
  /** How many ids it takes besides that of the result. */
  readonly idCount: number;
}

export function canHaveTwin(module: Module, type: Id): boolean {
  const opcode = module.opcodeOf(type);
  const isAggregate = opcode === Op.TypeStruct || opcode === Op.TypeArray;
  return (
    isAggregate && elementTypesOf(module, type) !== undefined && isLocalData(module, type) && !isDecorated(module, type)
  );
}

/** Undefined unless the two are twins. That of an array may spell its length as an equal specialisation constant. */
export function conversionBetween(module: Module, type: Id, twin: Id): Conversion | undefined {
  const [original, other] = [module.definition(type), module.definition(twin)];
  if (!original || other?.opcode !== original.opcode || type === twin) return undefined;
  const elements = elementTypesOf(module, type);
  if (!elements || !canHaveTwin(module, type) || isDecorated(module, twin)) return undefined;
  const isSpeltAlike = sameWords(original.operands, other.operands);
  const isRespelt =
    other.opcode === Op.TypeArray &&
    other.operands[0] === elements[0] &&
    constantWords(module, other.operands[1])?.every((word, at) => word === (at === 0 ? elements.length : 0));
  if (!isSpeltAlike && !isRespelt) return undefined;
  const isLogical = isSpeltAlike && module.minorVersion >= 4;
  return { elements, isLogical, idCount: isLogical ? 0 : elements.length };
}

/** Puts before `anchor` what a conversion of `source` needs, and answers the instruction, not yet placed, that ends it. */
export function convertToTwin(
  edit: Editor,
  { elements, isLogical }: Conversion,
  { source, type, result }: { readonly source: Id; readonly type: Id; readonly result: Id },
  ids: readonly Id[],
  anchor: Instruction,
): Instruction {
  if (isLogical) return value(Op.CopyLogical, type, result, source);
  const parts = elements.map(
    (element, at) => edit.insertBefore(anchor, value(Op.CompositeExtract, element, ids[at], source, at)).id,
  );
  return value(Op.CompositeConstruct, type, result, ...parts);
}

export function supplyTwin(proposer: Proposer, type: Id): Id {
  const { module, choose, declare } = proposer;
  const { opcode, operands } = module.definition(type) as Instruction;
  const known =
    choose.chance() && module.findGlobal(opcode, 0, operands, (id) => id !== type && !isDecorated(module, id));
  if (known) return known;
  if (opcode === Op.TypeStruct) return declare('add_type_struct', { memberTypeId: operands });
  const [elementTypeId, length] = operands;
  const words = choose.chance(0.4) && constantWords(module, length);
  const specLength = words && supplySpecConstant(proposer, module.typeOf(length), words, choose.below(2));
  return declare('add_type_array', {
    elementTypeId,
    sizeId: specLength || length,
    allowSpecConstant: Boolean(specLength),
  });
}
