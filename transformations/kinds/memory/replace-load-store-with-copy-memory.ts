import { statement } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { holdsStorageOnlyType, isOwnClass, isPlainData } from '../../../spirv/types.ts';
import { writesMemory } from '../../compat/memory-footprints.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { isConstantMemory, type Pointer, pointerOf } from '../../shared/pointers/pointers.ts';
import { hasBindingOperands, PLAIN_BITS } from './memory-operands.ts';

const UNSHARED_CLASSES = [StorageClass.UniformConstant, StorageClass.Input, StorageClass.Uniform];

/**
 * Replaces a store of a loaded value by an OpCopyMemory; the load stays. Nothing
 * between the two writes the source, so reading it again gives the same value.
 */
export const replaceLoadStoreWithCopyMemory = defineTransformation({
  kind: 'replace_load_store_with_copy_memory',
  summary: 'Replaces a store of a loaded value by an OpCopyMemory.',
  weight: 4,
  freshIds: () => [],

  check({ module }, { loadInstructionDescriptor, storeInstructionDescriptor, keepMemoryOperands }) {
    const load = locate(module, loadInstructionDescriptor);
    const store = locate(module, storeInstructionDescriptor);
    if (load?.opcode !== Op.Load || store?.opcode !== Op.Store || store.operands[1] !== load.id)
      return refuse('not-a-load-and-its-store');
    return checkPair(module, load, store, keepMemoryOperands ?? false);
  },

  apply({ edit }, { store, operands }) {
    edit.insertBefore(store, statement(Op.CopyMemory, ...operands));
    edit.remove(store);
  },

  propose({ module, sites, enable, portable }) {
    const loadOf = (store: Placed): Placed | undefined => placedDefinition(module, store.operands[1]);
    const draw = (): Placed | undefined =>
      sites.withOpcode([Op.Store], (store) => {
        const load = loadOf(store);
        const verdict = load?.opcode === Op.Load ? checkPair(module, load, store, !portable) : undefined;
        return verdict?.plan && !verdict.hazard;
      });
    const store = draw() ?? (enable('replace_copy_memory_with_load_store') && draw());
    const load = store && loadOf(store);
    if (!store || !load) return undefined;
    return {
      loadInstructionDescriptor: descriptorOf(load),
      storeInstructionDescriptor: descriptorOf(store),
      keepMemoryOperands: !portable && (load.operands.length > 1 || store.operands.length > 2),
    };
  },
});

function checkPair(
  module: Module,
  load: Placed,
  store: Placed,
  keepsOperands: boolean,
): Verdict<{ store: Placed; operands: number[] }> {
  if (load.block !== store.block) return refuse('different-blocks');
  const source = pointerOf(module, load.operands[0]);
  const target = pointerOf(module, store.operands[0]);
  if (!source || source.pointee !== target?.pointee) return refuse('types-differ');
  if (module.isShader && holdsStorageOnlyType(module, source.pointee)) return refuse('storage-only-type');
  const passage = checkPassage(module, source, load, store);
  if (passage.refusal !== undefined) return passage;
  const masks = keepsOperands ? joinedOperands(module, load, store) : [];
  const physical = [source, target].filter(({ storageClass }) => storageClass === StorageClass.PhysicalStorageBuffer);
  // The validator wants every mask of such a copy to be aligned.
  const isAligned = physical.length === 0 || (keepsOperands && physical.length === 2);
  if (!masks || !isAligned) return refuse('memory-operands-do-not-join');
  const dropsOperands = !keepsOperands && (hasBindingOperands(load) || hasBindingOperands(store));
  return accept(
    { store, operands: [target.id, source.id, ...masks] },
    passage.hazard ??
      ((dropsOperands && 'drops-memory-operands') ||
        (isDecorated(module, load.id) && 'drops-decorations') ||
        (!isPlainData(module, source.pointee) && 'not-plain-data')),
  );
}

/** Whether the read may be repeated where the store is. */
function checkPassage(module: Module, source: Pointer, load: Placed, store: Placed): Verdict<undefined> {
  const crossesBarriers = isOwnClass(source.storageClass) || UNSHARED_CLASSES.includes(source.storageClass);
  let effects = Effect.None;
  for (let at: Instruction | undefined = load.next; at !== store; at = at.next) {
    if (!at) return refuse('store-comes-first');
    const { opcode } = at;
    if (writesMemory(opcode) && opcode !== Op.ImageWrite) return refuse('memory-is-written-between');
    if ((opcode === Op.MemoryBarrier || opcode === Op.MemoryNamedBarrier) && !crossesBarriers)
      return refuse('barrier-between');
    effects |= effectsOf(module, at);
  }
  if (effectsOf(module, load) & Effect.Ordered) return accept(undefined, 'repeats-ordered-read');
  const mayChange = effects & (Effect.Writes | Effect.WritesLocal | Effect.Ordered);
  return accept(undefined, mayChange !== 0 && !isConstantMemory(module, source) && 'source-may-change');
}

/** Before SPIR-V 1.4 one mask has to do for both. */
function joinedOperands(module: Module, load: Instruction, store: Instruction): number[] | undefined {
  const [read, write] = [load.operands.slice(1), store.operands.slice(2)];
  if (sameWords(read, write)) return write;
  const asksNoMore = (words: number[]): boolean => words.length <= 1 && !(words[0] & ~PLAIN_BITS);
  if (module.minorVersion < 4 || !asksNoMore(read) || !asksNoMore(write)) return undefined;
  return [write[0] ?? 0, read[0] ?? 0];
}
