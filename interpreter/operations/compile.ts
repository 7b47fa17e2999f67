import { Op } from '../../spirv/enums.generated.ts';
import { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isExtInst } from '../../spirv/opcodes.ts';
import { unsupported } from '../machine/halt.ts';
import type { Collective, Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { ATOMIC_OPERATIONS } from './atomics.ts';
import { COMPOSITE_OPERATIONS } from './composites.ts';
import { CONVERGENCE_OPERATIONS, CONVERGENT_COLLECTIVES } from './convergence.ts';
import { CONVERSION_OPERATIONS, GLSL_CONVERSION_OPERATIONS } from './conversions.ts';
import { EXTENDED_INTEGER_OPERATIONS } from './extended-integers.ts';
import { FLOAT_OPERATIONS, GLSL_FLOAT_OPERATIONS } from './floats.ts';
import { GEOMETRY_OPERATIONS, GLSL_GEOMETRY_OPERATIONS } from './geometry.ts';
import { IMAGE_OPERATIONS, SAMPLING_COLLECTIVES } from './images.ts';
import { GLSL_INTEGER_OPERATIONS, INTEGER_OPERATIONS } from './integers.ts';
import { GLSL_MEMORY_OPERATIONS, MEMORY_OPERATIONS } from './memory.ts';
import { MESH_COLLECTIVES } from './meshes.ts';
import { relaxing } from './relaxed-precision.ts';
import { losingSpecials } from './special-floats.ts';
import { BALLOT_OPERATIONS, SUBGROUP_COLLECTIVES } from './subgroups.ts';
import type { Compiler } from './table.ts';
import { TEXEL_OPERATIONS } from './texels.ts';

function merged<T>(...tables: readonly Readonly<Record<number, T>>[]): ReadonlyMap<number, T> {
  return new Map(tables.flatMap((table) => Object.entries(table).map(([opcode, entry]) => [Number(opcode), entry])));
}

const CORE: ReadonlyMap<number, Compiler> = merged(
  ATOMIC_OPERATIONS,
  BALLOT_OPERATIONS,
  COMPOSITE_OPERATIONS,
  CONVERSION_OPERATIONS,
  CONVERGENCE_OPERATIONS,
  FLOAT_OPERATIONS,
  GEOMETRY_OPERATIONS,
  IMAGE_OPERATIONS,
  INTEGER_OPERATIONS,
  MEMORY_OPERATIONS,
  TEXEL_OPERATIONS,
  EXTENDED_INTEGER_OPERATIONS,
);

const GLSL: ReadonlyMap<number, Compiler> = merged(
  GLSL_CONVERSION_OPERATIONS,
  GLSL_FLOAT_OPERATIONS,
  GLSL_GEOMETRY_OPERATIONS,
  GLSL_INTEGER_OPERATIONS,
  GLSL_MEMORY_OPERATIONS,
);

const ATOMICS = merged(ATOMIC_OPERATIONS);
const COLLECTIVES = merged(CONVERGENT_COLLECTIVES, MESH_COLLECTIVES, SUBGROUP_COLLECTIVES);
/** They only read from the others, and only for an image with mip levels. */
const SAMPLINGS = merged(SAMPLING_COLLECTIVES);

const IDLE: ReadonlySet<Op> = new Set([
  Op.Nop,
  Op.Phi,
  Op.SelectionMerge,
  Op.LoopMerge,
  Op.UntypedPrefetchKHR,
  Op.AssumeTrueKHR,
]);
const IDLE_SETS = /^(NonSemantic\.|DebugInfo$|OpenCL\.DebugInfo\.100$)/;

function compileExtended(program: Program, { typeId, id, operands }: Instruction): Operation | undefined {
  const set = program.module.extendedSetName(operands[0]);
  if (IDLE_SETS.test(set)) return undefined;
  const compile =
    (set === 'GLSL.std.450' && GLSL.get(operands[1])) || unsupported(`instruction ${operands[1]} of ${set}`);
  return compile(program, new Instruction(operands[1], typeId, id, operands.slice(2)));
}

/** Undefined for an instruction that has nothing to do. */
export function compileOperation(program: Program, at: Instruction): Operation | undefined {
  let operation = (CORE.get(at.opcode) ?? program.entry.kind.operations?.[at.opcode])?.(program, at);
  if (!operation && !IDLE.has(at.opcode))
    operation = isExtInst(at.opcode) ? compileExtended(program, at) : unsupported('the instruction');
  return operation && doubting(program, at, operation);
}

function doubting(program: Program, at: Instruction, operation: Operation): Operation {
  return program.tracksRounding && at.block ? relaxing(program, at, losingSpecials(program, at, operation)) : operation;
}

/** Undefined for an instruction that an invocation executes alone. */
export function compileCollective(program: Program, at: Instruction): Collective | undefined {
  if (ATOMICS.has(at.opcode)) {
    const operation = compileOperation(program, at) as Operation;
    return { scope: 'turn', run: ([lane]) => operation(lane) };
  }
  return (
    SAMPLINGS.get(at.opcode)?.(program, at, (operation) => doubting(program, at, operation)) ??
    COLLECTIVES.get(at.opcode)?.(program, at)
  );
}

export function isCollective(opcode: Op): boolean {
  return COLLECTIVES.has(opcode);
}

export function hasCollectives(module: Module): boolean {
  for (const opcode of [...COLLECTIVES.keys(), ...SAMPLINGS.keys()])
    if (module.withOpcode(opcode).length > 0) return true;
  return false;
}
