// The scopes and semantics of atomics and barriers, within what Vulkan allows on any device.
import { Capability, ExecutionModel, MemorySemantics, Op, Scope } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../../engine/context.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isAllOfStage } from '../../shared/calls/stages.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';

const { Acquire, Release, AcquireRelease, SequentiallyConsistent, UniformMemory, WorkgroupMemory, ImageMemory } =
  MemorySemantics;

export const ORDER_BITS: number = Acquire | Release | AcquireRelease | SequentiallyConsistent;
export const CLASS_BITS: number = UniformMemory | WorkgroupMemory | ImageMemory;

// biome-ignore format: a table
const SYNCHRONISING: readonly Op[] = [
  Op.AtomicLoad, Op.AtomicStore, Op.AtomicExchange, Op.AtomicCompareExchange, Op.AtomicIIncrement, Op.AtomicIDecrement,
  Op.AtomicIAdd, Op.AtomicISub, Op.AtomicSMin, Op.AtomicUMin, Op.AtomicSMax, Op.AtomicUMax, Op.AtomicAnd, Op.AtomicOr,
  Op.AtomicXor, Op.ControlBarrier, Op.MemoryBarrier,
];

export interface Order {
  readonly instruction: Placed;
  /** The memory scope is this operand, and the semantics are the next. */
  readonly slot: number;
  readonly scope: Scope;
  readonly semantics: number;
}

/** Undefined for anything but an atomic or barrier of a shader whose scope and semantics are known. */
export function orderOf(context: Context, instruction: Instruction | undefined): Order | undefined {
  if (!instruction || !SYNCHRONISING.includes(instruction.opcode) || !context.module.isShader) return undefined;
  const slot = instruction.opcode === Op.MemoryBarrier ? 0 : 1;
  const [scope, semantics] = [slot, slot + 1].map((at) => fixedWordOf(context, instruction.operands[at]));
  if (scope === undefined || semantics === undefined) return undefined;
  return { instruction: instruction as Placed, slot, scope, semantics };
}

/** An atomic or barrier that `suits`. Where there is none, one is added. */
export function drawOrder(
  { context, sites, choose, enable }: Proposer,
  suits: (order: Order) => unknown,
): Order | undefined {
  const draw = (): Order | undefined =>
    orderOf(
      context,
      sites.withOpcode(SYNCHRONISING, (at) => {
        const order = orderOf(context, at);
        return order && suits(order);
      }),
    );
  return draw() ?? (((choose.chance() && enable('make_access_atomic')) || enable('add_barrier')) && draw());
}

/** The memory scopes that a step may give, narrowest first. */
export function scopesOf(module: Module): Scope[] {
  const hasVulkanModel = module.hasVulkanMemoryModel;
  return [
    ...(isAllOfStage(module, ExecutionModel.GLCompute) ? [Scope.Workgroup] : []),
    ...(hasVulkanModel ? [Scope.QueueFamily] : []),
    ...(!hasVulkanModel || module.declares(Capability.VulkanMemoryModelDeviceScope) ? [Scope.Device] : []),
  ];
}

/** The orders that an instruction may have, other than relaxed. */
export function ordersFor(opcode: Op): number[] {
  if (opcode === Op.AtomicLoad) return [Acquire];
  return opcode === Op.AtomicStore ? [Release] : [Acquire, Release, AcquireRelease];
}

/** The bits for the classes of memory that the module's stages have. */
export function classBitsOf(module: Module): number {
  return isAllOfStage(module, ExecutionModel.GLCompute) ? CLASS_BITS : CLASS_BITS & ~WorkgroupMemory;
}

/** Some of those bits, and at least one. */
export function drawClassBits({ module, choose }: Proposer): number {
  return choose.word() & classBitsOf(module) || UniformMemory;
}
