import { statement, value, variable } from '../../../spirv/build.ts';
import { callTreeOf } from '../../../spirv/call-graph.ts';
import { MemoryAccess, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped, times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { containsType, hasExplicitLayout, pointeeOf, storageClassOf, widthOf } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { type Placed, pairsFor } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { dropPromises } from '../../shared/calls/function-control.ts';
import { sizeOfBlocks } from '../../shared/graph/block-copies.ts';
import type { Pointer } from '../../shared/pointers/pointers.ts';
import { declareVariable } from '../../shared/pointers/variables.ts';
import { calleeOf, callOf } from './call-sites.ts';
import { idsToClone } from './cloning.ts';
import { type Copying, checkCopying } from './copy-in-copy-out.ts';
import { FreshIds, idRefusal, idsIn, rehearse } from './fresh-ids.ts';
import { convertLayout } from './layout-twins.ts';
import { localiseParameters } from './localise-parameters.ts';

/** The temporary and two loads. */
const FEWEST_IDS = 3;

/**
 * Passes a call a temporary in place of a pointer argument, an access chain or a whole variable. The pointee is
 * copied in before the call and out after it. Where the parameter points to a buffer or to shared memory, the call
 * goes to a clone of the callee that takes a Function pointer.
 *
 * Meaning is preserved: during the call nothing reaches the memory except through the parameter, and other invocations
 * see the same reads and writes between the same synchronisations.
 */
export const replaceAccessChainArgs = defineTransformation({
  kind: 'replace_access_chain_args',
  summary: 'Passes a call a temporary for an access chain or variable, copying in and out.',
  weight: 5,
  freshIds: idsIn,

  check(context, message) {
    const call = callOf(context.module, message.functionCallId);
    if (!call) return refuse('no-such-call');
    const verdict = checkCopying(context, call, message.argumentIndex);
    if (verdict.refusal !== undefined) return verdict;
    const { plan } = verdict;
    const refusal =
      idRefusal(context, message, FEWEST_IDS) ??
      (isSimple(context.module, plan)
        ? undefined
        : rehearse(context, message, (ids) => void passCopy(context, plan, ids)));
    return refusal ? refuse(refusal) : accept(plan);
  },

  apply(context, copying, message) {
    passCopy(context, copying, new FreshIds(context, message));
  },

  propose(proposer) {
    const { module, choose, enable, fresh } = proposer;
    let copying = (choose.chance(0.8) && drawCopying(proposer, true)) || drawCopying(proposer, false);
    if (!copying && enable('pass_value_by_pointer')) copying = drawCopying(proposer, false);
    if (!copying) return undefined;
    const { call, callee, slots, needsClone, pointer } = copying;
    const cloned = needsClone ? [...callTreeOf(callee)] : [];
    // Retyping takes an id or two for an access, and a conversion two for each part of a composite.
    const forConversions = hasExplicitLayout(module, pointer.pointee) ? 96 : 0;
    const count = isSimple(module, copying) ? FEWEST_IDS : FEWEST_IDS + 16 + forConversions;
    return {
      functionCallId: call.id,
      argumentIndex: slots[0] - 1,
      spareId: times(count, proposer.fresh),
      resultIdMap: pairsFor(flatMapped(cloned, idsToClone), fresh),
    };
  },
});

function parameterTypeOf({ callee, slots }: Copying): Id {
  return callee.parameters[slots[0] - 1].typeId;
}

/** Whether it needs no clone and no conversion. */
function isSimple(module: Module, copying: Copying): boolean {
  return !copying.needsClone && pointeeOf(module, parameterTypeOf(copying)) === copying.pointer.pointee;
}

function passCopy(context: Context, copying: Copying, ids: FreshIds): void {
  const { module, edit } = context;
  const { call, pointer, slots, copiesIn, copiesOut, needsClone } = copying;
  const { fn } = call.block;
  const temporary = ids.spare();
  if (needsClone) localiseParameters(context, ids, call, slots);
  const type = parameterTypeOf({ ...copying, callee: calleeOf(module, call) });
  const storageClass = storageClassOf(module, type) as StorageClass;
  declareVariable(context, variable(type, temporary, storageClass), fn);
  if (storageClass === StorageClass.Private) dropPromises(edit, fn);

  const operandsFor = (id: Id): number[] => (id === pointer.id ? alignmentOf(module, pointer) : []);
  const copy = (from: Id, to: Id, anchor: Instruction): void => {
    const [sourceType, targetType] = [from, to].map((id) => pointeeOf(module, module.typeOf(id)));
    const loaded = edit.insertBefore(anchor, value(Op.Load, sourceType, ids.spare(), from, ...operandsFor(from))).id;
    edit.insertBefore(
      anchor,
      statement(Op.Store, to, convertLayout(context, ids, loaded, targetType, anchor), ...operandsFor(to)),
    );
  };
  if (copiesIn) copy(pointer.id, temporary, call);
  if (copiesOut) copy(temporary, pointer.id, call.next as Instruction);
  edit.renameOperands(call, (id) => (id === pointer.id ? temporary : id));
}

/** An access through a physical pointer has to claim an alignment, and that of its widest scalar always holds. */
function alignmentOf(module: Module, { storageClass, pointee }: Pointer): number[] {
  if (storageClass !== StorageClass.PhysicalStorageBuffer) return [];
  const width = [64, 32, 16].find((bits) => containsType(module, pointee, ({ id }) => widthOf(module, id) === bits));
  return [MemoryAccess.Aligned, (width ?? 8) / 8];
}

function drawCopying({ context, module, sites, choose, room }: Proposer, wantsChain: boolean): Copying | undefined {
  let found: Copying | undefined;
  const suits = (call: Placed, slot: number): boolean => {
    const argument = call.operands[slot];
    if (slot === 0 || !pointeeOf(module, module.typeOf(argument))) return false;
    if (wantsChain && !isAccessChain(module.opcodeOf(argument))) return false;
    const { plan } = checkCopying(context, call, slot - 1);
    found = plan && (!plan.needsClone || sizeOfBlocks(plan.callee.blocks) < room()) ? plan : undefined;
    return found !== undefined;
  };
  sites.withOpcode([Op.FunctionCall], (call) => choose.find(call.idSlots, (slot) => suits(call, slot)));
  return found;
}
