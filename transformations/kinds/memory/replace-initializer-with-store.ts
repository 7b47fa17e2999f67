import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement } from '../../../spirv/build.ts';
import { Capability, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { promiseHazard } from '../../shared/calls/function-control.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';

/**
 * Drops the initialiser of a variable and stores it before anything else runs: at the top
 * of a local variable's function, or of each entry point that can see a Private one.
 */
export const replaceInitializerWithStore = defineTransformation({
  kind: 'replace_initializer_with_store',
  summary: "Replaces a variable's initialiser by a store.",
  weight: 2,
  freshIds: () => [],

  check({ module }, { variableId }) {
    const declaration = module.definition(variableId);
    const starts = declaration && startsOf(module, declaration);
    return declaration && starts ? accept({ declaration, starts }) : refuse('no-movable-initialiser');
  },

  apply({ edit }, { declaration, starts }) {
    const [storageClass, initialiser] = declaration.operands;
    edit.setOperands(declaration, [storageClass]);
    for (const { entry } of starts)
      edit.insertBefore(firstInsertionPoint(entry), statement(Op.Store, declaration.id, initialiser));
  },

  propose({ module, choose, enable }) {
    const found = choose.find(module.withOpcode(Op.Variable), (declaration) => startsOf(module, declaration));
    const variableId = found?.id ?? enable('push_id_through_variable')?.variableId;
    return variableId ? { variableId } : undefined;
  },
});

/** The functions at whose start the variable comes to life. */
function startsOf(module: Module, { opcode, operands, id, fn }: Instruction): SpirvFunction[] | undefined {
  if (opcode !== Op.Variable || operands.length < 2) return undefined;
  if (!isPlainData(module, module.typeOf(operands[1])) || !hasOnlyRelaxedPrecision(module, id)) return undefined;
  if (fn) return [fn];
  if (operands[0] !== StorageClass.Private || module.declares(Capability.Linkage)) return undefined;
  const entryPoints = module.entryPoints.toArray().filter((entry) => module.minorVersion < 4 || entry.uses(id));
  const starts = [...new Set(entryPoints.map((entry) => module.function(entry.operands[1]) as SpirvFunction))];
  return starts.every((start) => start.blocks.length > 0 && !promiseHazard(start, true)) ? starts : undefined;
}
