import { entryPointsReaching, interfaceOf } from '../../../spirv/call-graph.ts';
import { decorationValue } from '../../../spirv/decorations.ts';
import { BuiltIn, Decoration, ExecutionModel, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

/** Whether the module has entry points, and all are of one stage. Then no later call can bring code into another. */
export function isAllOfStage(module: Module, model: ExecutionModel): boolean {
  const entryPoints = module.withOpcode(Op.EntryPoint);
  return entryPoints.length > 0 && entryPoints.every(({ operands }) => operands[0] === model);
}

/** Once a shader can demote, Vulkan wants this built-in to be volatile. */
export function readsHelperInvocation(module: Module): boolean {
  const isHelperFlag = (id: Id): boolean =>
    decorationValue(module, id, Decoration.BuiltIn) === BuiltIn.HelperInvocation;
  return module.withOpcode(Op.EntryPoint).some((entryPoint) => interfaceOf(entryPoint).some(isHelperFlag));
}

/** Whether no entry point, and so no later call, could bring a kill into a stage that has none. */
export function mayKillAnywhere(module: Module): boolean {
  return module.isShader && module.withOpcode(Op.EntryPoint).every(isFragment);
}

export function isFragment({ operands }: Instruction): boolean {
  return operands[0] === ExecutionModel.Fragment;
}

export function hasWorkgroups({ operands: [model] }: Instruction): boolean {
  return model === ExecutionModel.GLCompute || model === ExecutionModel.Kernel;
}

export function runsIn(fn: SpirvFunction, model: ExecutionModel): boolean {
  return entryPointsReaching(fn).some(({ operands }) => operands[0] === model);
}
