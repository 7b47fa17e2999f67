// A new call, even a dead one, puts the callee's whole call tree under the rules of the caller's entry points.

import {
  callTreeOf,
  entryPointsReaching,
  functionsReaching,
  globalsUsedBy,
  listInInterfaces,
} from '../../../spirv/call-graph.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { ExecutionMode, ExecutionModel, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { perFunction, type SpirvFunction } from '../../../spirv/function.ts';
import { coreGrammar } from '../../../spirv/grammar.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { FIRST_EXTENSION_OPCODE } from '../../../spirv/opcodes.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { hasWorkgroups } from '../../shared/calls/stages.ts';
import { isStageClass } from '../../shared/pointers/pointers.ts';

enum Need {
  /** Kills, demotion and interlocks. */
  Fragment = 1,
  Derivatives = 2,
  Geometry = 4,
  /** OpControlBarrier before SPIR-V 1.3. */
  Workgroups = 8,
  RaysOrMeshes = 16,
  /** Barriers, atomics and group operations, whose scopes Vulkan limits by stage. */
  Scopes = 32,
  Unknown = 64,
}

const OF_FRAGMENTS = /^Op(Kill|TerminateInvocation|DemoteToHelper|IsHelperInvocation|\w+InvocationInterlock)/;
const OF_RAYS_OR_MESHES = /^Op(Trace|ExecuteCallable|\w+Intersection(KHR|NV)$|TerminateRay|\w+Mesh|HitObject|Reorder)/;
const DERIVATIVE_GROUPS: readonly number[] = [
  ExecutionMode.DerivativeGroupQuadsKHR,
  ExecutionMode.DerivativeGroupLinearKHR,
];

function needOf(module: Module, instruction: Instruction): Need | 0 {
  const { opcode } = instruction;
  const spec = coreGrammar.instruction(opcode);
  if (!spec) return Need.Unknown;
  const { names, category } = spec;
  const isExtension = opcode >= FIRST_EXTENSION_OPCODE;
  if (opcode === Op.FunctionCall) return 0;
  if ((isExtension || opcode === Op.Kill) && OF_FRAGMENTS.test(names[0])) return Need.Fragment;
  if (opcode === Op.ControlBarrier && module.minorVersion < 3) return Need.Workgroups;
  if (category === 'Barrier' || category === 'Atomic' || category === 'Non-Uniform') return Need.Scopes;
  if (category === 'Primitive') return Need.Geometry;
  if (isExtension)
    return OF_RAYS_OR_MESHES.test(names[0]) && !names[0].includes('RayQuery') ? Need.RaysOrMeshes : Need.Unknown;
  const effects = effectsOf(module, instruction);
  if (!(effects & Effect.Convergent) || effects & Effect.Writes) return 0;
  return opcode === Op.ExtInst ? Need.Fragment : Need.Derivatives;
}

/** The needs that an entry point surely does not meet. */
function needsBarredBy(module: Module, { operands: [model, fn] }: Instruction): number {
  const isClassic = model <= ExecutionModel.Kernel;
  const hasGroups = module
    .usersOf(fn)
    .some(({ opcode, operands }) => opcode === Op.ExecutionMode && DERIVATIVE_GROUPS.includes(operands[1]));
  const isOfMeshes = /^(Task|Mesh)/.test(ExecutionModel[model] ?? '');
  const mayWait =
    isOfMeshes || (isClassic && model >= ExecutionModel.GLCompute) || model === ExecutionModel.TessellationControl;
  return (
    (model === ExecutionModel.Fragment ? 0 : Need.Fragment | (hasGroups ? 0 : Need.Derivatives)) |
    (model === ExecutionModel.Geometry ? 0 : Need.Geometry) |
    (mayWait ? 0 : Need.Workgroups) |
    (isClassic ? Need.RaysOrMeshes : 0)
  );
}

const needsOf = perFunction((fn) => fn.instructions().reduce((all, at) => all | needOf(fn.module, at), 0));

/** Whether `caller` may gain a call to `callee`. The plan is the entry points that did not reach the callee so far. */
export function checkNewCall(caller: SpirvFunction, callee: SpirvFunction): Verdict<Instruction[]> {
  const { module } = caller;
  if (callee.isEntryPoint) return refuse('callee-is-entry-point');
  if (!caller.isEntryPoint && functionsReaching(caller).has(callee)) return refuse('closes-a-cycle');
  const served = entryPointsReaching(callee);
  const newcomers = entryPointsReaching(caller).filter((entry) => !served.includes(entry));
  let hazard: string | undefined;
  for (const entry of newcomers) {
    for (const fn of callTreeOf(callee)) {
      const needs = needsOf(fn);
      if (needs === 0 || entryPointsReaching(fn).includes(entry)) continue;
      if (needs & needsBarredBy(module, entry)) return refuse('callee-needs-another-stage');
      const doubtful = Need.RaysOrMeshes | Need.Unknown | (hasWorkgroups(entry) ? 0 : Need.Scopes);
      if (needs & doubtful) hazard = 'callee-may-not-suit-stage';
    }
    for (const id of globalsUsedBy(callee)) {
      const [storageClass] = (module.definition(id) as Instruction).operands;
      if (storageClass === StorageClass.Private) continue;
      if ((module.minorVersion >= 4 || isStageClass(storageClass)) && !entry.uses(id))
        return refuse('variable-is-not-in-interface');
      if (!module.usersOf(id).some(({ fn }) => fn && entryPointsReaching(fn).includes(entry)))
        hazard = 'variable-is-new-to-entry-point';
    }
  }
  return accept(newcomers, hazard);
}

/** Lists the Private variables of the callee's call tree in the entry points that now reach it. */
export function extendInterfaces(edit: Editor, callee: SpirvFunction, newcomers: readonly Instruction[]): void {
  if (edit.module.minorVersion < 4 || newcomers.length === 0) return;
  for (const id of globalsUsedBy(callee)) listInInterfaces(edit, id, newcomers);
}
