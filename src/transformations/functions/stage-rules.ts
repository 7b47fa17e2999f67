// A new call, even a dead one, puts the callee's whole call tree under the rules of the caller's entry points.
import { callTreeOf, entryPointsReaching, globalsUsedBy, listInInterfaces } from '../../spirv/call-graph.ts';
import type { Editor } from '../../spirv/editor.ts';
import { Effect, effectsOf } from '../../spirv/effects.ts';
import { ExecutionModel, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import { coreGrammar } from '../../spirv/grammar.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { accept, refuse, type Verdict } from '../contract.ts';
import { hasWorkgroups, isStageClass } from '../memory/pointer-access.ts';

enum Need {
  /** Kills, demotion, derivatives and interpolation. */
  Fragment = 1,
  /** Barriers, atomics and group operations, whose scopes Vulkan limits by stage. */
  Scopes = 2,
  /** Vertices, rays, meshes and whatever we do not know. */
  OwnStage = 4,
}

function needOf(module: Module, instruction: Instruction): Need | 0 {
  const { opcode } = instruction;
  if (opcode === Op.FunctionCall) return 0;
  if (opcode === Op.Kill || opcode === Op.TerminateInvocation || opcode === Op.DemoteToHelperInvocation)
    return Need.Fragment;
  if (opcode === Op.ControlBarrier && module.minorVersion < 3) return Need.OwnStage;
  const category = coreGrammar.instruction(opcode)?.category;
  if (category === 'Barrier' || category === 'Atomic' || category === 'Non-Uniform') return Need.Scopes;
  if (opcode >= 4096 || category === 'Primitive') return Need.OwnStage;
  const effects = effectsOf(module, instruction);
  return effects & Effect.Convergent && !(effects & Effect.Writes) ? Need.Fragment : 0;
}

const knownNeeds = new WeakMap<SpirvFunction, { revision: number; needs: number }>();

function needsOf(fn: SpirvFunction): number {
  let known = knownNeeds.get(fn);
  if (known?.revision !== fn.revision) {
    const needs = fn.instructions().reduce((all, at) => all | needOf(fn.module, at), 0);
    known = { revision: fn.revision, needs };
    knownNeeds.set(fn, known);
  }
  return known.needs;
}

/** Whether `caller` may gain a call to `callee`. The plan is the entry points that did not reach the callee so far. */
export function checkNewCall(caller: SpirvFunction, callee: SpirvFunction): Verdict<Instruction[]> {
  const { module } = caller;
  if (callee.isEntryPoint) return refuse('callee-is-entry-point');
  const tree = callTreeOf(callee);
  if (tree.has(caller)) return refuse('closes-a-cycle');
  const served = entryPointsReaching(callee);
  const newcomers = entryPointsReaching(caller).filter((entry) => !served.includes(entry));
  let hazard: string | undefined;
  for (const entry of newcomers) {
    const [model] = entry.operands;
    for (const fn of tree) {
      const needs = needsOf(fn);
      if (needs === 0 || entryPointsReaching(fn).includes(entry)) continue;
      if (needs & Need.OwnStage || (needs & Need.Fragment && model !== ExecutionModel.Fragment))
        return refuse('callee-needs-another-stage');
      if (needs & Need.Scopes && !hasWorkgroups(entry)) hazard = 'scope-may-not-suit-stage';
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
