// Parts one module into two that a linker must put together again.
import { decodeInstructions, HEADER_WORDS } from '../spirv/binary.ts';
import { globalsUsedBy } from '../spirv/call-graph.ts';
import { Capability, Decoration, Op, StorageClass } from '../spirv/enums.generated.ts';
import type { SpirvFunction } from '../spirv/function.ts';
import { enumerantNamed } from '../spirv/grammar.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { encodeString } from '../spirv/strings.ts';
import { containsType } from '../spirv/types.ts';

interface Halves {
  /** It has the entry points, and imports the functions that need no global variable. */
  readonly main: Uint32Array;
  /** It exports those functions, and has its own copy of every type and constant. */
  readonly library: Uint32Array;
}

/** Their first operand is what they are about, and they go when that does. */
const ABOUT_AN_ID: readonly Op[] = [Op.Name, Op.Decorate, Op.DecorateId, Op.DecorateString];
const OF_ENTRY_POINTS: readonly Op[] = [Op.EntryPoint, Op.ExecutionMode, Op.ExecutionModeId];

function encoded(opcode: number, operands: readonly number[]): number[] {
  return [((operands.length + 1) << 16) | opcode, ...operands];
}

/** A module of the kept instructions, in which `shared` are linked by their ids. */
function halfOf(
  words: Uint32Array,
  kept: readonly Instruction[],
  shared: readonly Id[],
  type: 'Import' | 'Export',
): Uint32Array {
  const defined = new Set(kept.map(({ id }) => id));
  const instructions = kept.filter(({ opcode, operands }) => !ABOUT_AN_ID.includes(opcode) || defined.has(operands[0]));
  const lines = instructions.map(({ opcode, typeId, id, operands }) =>
    encoded(opcode, [...[typeId, id].filter(Boolean), ...operands]),
  );
  const linkage = shared.map((id) =>
    encoded(Op.Decorate, [
      id,
      Decoration.LinkageAttributes,
      ...encodeString(`f${id}`),
      enumerantNamed('LinkageType', type) as number,
    ]),
  );
  const firstType = instructions.findIndex(({ opcode }) => opcode >= Op.TypeVoid && opcode <= Op.TypeForwardPointer);
  lines.splice(firstType, 0, ...linkage);
  return Uint32Array.from([
    ...words.subarray(0, HEADER_WORDS),
    ...encoded(Op.Capability, [Capability.Linkage]),
    ...lines.flat(),
  ]);
}

/** No rule says that such a length, computed in each of two modules, makes their array types the same. */
function hasComputedLength(module: Module, type: Id): boolean {
  return containsType(module, type, ({ opcode, operands }) =>
    opcode === Op.TypePointer
      ? operands[0] !== StorageClass.PhysicalStorageBuffer && hasComputedLength(module, operands[1])
      : opcode === Op.TypeArray && module.opcodeOf(operands[1]) === Op.SpecConstantOp,
  );
}

function mayBeExported(module: Module, fn: SpirvFunction): boolean {
  const signature = module.definition(fn.functionType)?.operands ?? [];
  return globalsUsedBy(fn).size === 0 && !signature.some((type) => hasComputedLength(module, type));
}

/** Decoration groups and debug information may tie a module together, so that a half is not valid. */
export function halvesOf(words: Uint32Array): Halves {
  const module = readModule(words);
  const entries = module.entryPoints.toArray().map(({ operands }) => operands[1]);
  const shared = module.functions
    .filter((fn) => !entries.includes(fn.id) && mayBeExported(module, fn))
    .map(({ id }) => id);
  const [declarations, ofLibrary, ofMain, imports]: Instruction[][] = [[], [], [], []];
  let fn: Id = 0;
  decodeInstructions(words, (at) => {
    if (at.opcode === Op.Function) fn = at.id;
    const isShared = shared.includes(fn);
    (fn === 0 ? declarations : isShared ? ofLibrary : ofMain).push(at);
    if (isShared && [Op.Function, Op.FunctionParameter, Op.FunctionEnd].includes(at.opcode)) imports.push(at);
  });
  const common = declarations.filter(({ opcode }) => opcode !== Op.Variable && !OF_ENTRY_POINTS.includes(opcode));
  return {
    main: halfOf(words, [...declarations, ...imports, ...ofMain], shared, 'Import'),
    library: halfOf(words, [...common, ...ofLibrary], shared, 'Export'),
  };
}
