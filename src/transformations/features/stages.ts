import { interfaceOf } from '../../spirv/call-graph.ts';
import { decorationsOf } from '../../spirv/decorations.ts';
import { BuiltIn, Decoration, type ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import type { Module } from '../../spirv/module.ts';

/** Whether the module has entry points, and all are of one stage. Then no later call can bring code into another. */
export function isAllOfStage(module: Module, model: ExecutionModel): boolean {
  const entryPoints = module.withOpcode(Op.EntryPoint);
  return entryPoints.length > 0 && entryPoints.every(({ operands }) => operands[0] === model);
}

/** Once a shader can demote, Vulkan wants this built-in to be volatile. */
export function readsHelperInvocation(module: Module): boolean {
  return module
    .withOpcode(Op.EntryPoint)
    .flatMap(interfaceOf)
    .flatMap((id) => decorationsOf(module, id))
    .some(({ decoration, literals }) => decoration === Decoration.BuiltIn && literals[0] === BuiltIn.HelperInvocation);
}
