// Invocations that work together, in ways whose answer does not depend on how a device groups or orders them.
import {
  BuiltIn,
  Capability,
  GroupOperation,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Generation } from '../generation.ts';
import { arrayOf, BOOL, F32, I32, rowOf, type Type, U32 } from '../module/types.ts';
import { core } from '../operations/operation.ts';
import { compute } from '../values/apply.ts';
import { changed } from '../values/expressions.ts';
import { integersIn } from '../values/numbers.ts';
import { drawLoaded, integerOf } from '../values/operands.ts';
import { drawPlainType } from '../values/shapes.ts';
import { opaque, type Value } from '../values/value.ts';
import { writeIf } from './branches.ts';
import { plainCourse } from './courses.ts';
import { LOOP, LOOP_CONTROLS, writeLoop } from './loops.ts';
import { load, partOf, store } from './objects.ts';
import { isReachedByAll, type Statement } from './statement.ts';

function barrier({ writer, body, choose, policy }: Generation): void {
  const scope = writer.natural(Scope.Workgroup);
  const semantics = writer.natural(MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory);
  if (choose.chance(0.2) && policy.allows('OpMemoryBarrier')) body.effect(Op.MemoryBarrier, [scope, semantics]);
  body.effect(Op.ControlBarrier, [scope, scope, semantics]);
}

/** Each writes its own element, or one writes for all, and after a barrier they read what others wrote. */
function exchange(gen: Generation): void {
  const { choose, writer, policy, results, stage } = gen;
  const type = drawPlainType(gen);
  const storage = StorageClass.Workgroup;
  const array = arrayOf(type, policy.invocations);
  const whole = { root: writer.variable(storage, array), storage, path: [], type: array };
  const domain = integersIn(0, policy.invocations - 1);
  const own = partOf(whole, stage.row().id, type);
  const anyone = (): Value => integerOf(gen, U32, choose.below(policy.invocations));
  const other = partOf(whole, (choose.chance() ? anyone() : drawLoaded(gen, U32, { domain })).id, type);
  const pointer = gen.pointerTo(other);
  store(gen, own, drawLoaded(gen, type, {}, true));
  const round = (): void => {
    barrier(gen);
    const seen = load(gen, other, pointer);
    barrier(gen);
    results.observe(seen);
    const next = choose.chance() ? changed(gen, seen) : drawLoaded(gen, type, {}, true);
    if (choose.chance(0.7) || !policy.allows('OpSelectionMerge', 'OpBranchConditional', 'OpIEqual'))
      store(gen, own, next);
    else writeIf(gen, compute(gen, Op.IEqual, stage.row(), anyone()), [() => store(gen, other, next), undefined]);
  };
  if (choose.chance(0.6) || !policy.allows(...LOOP)) round();
  else {
    const course = plainCourse(gen, 0, choose.between(2, 3));
    writeLoop(gen, { course, test: 'block', control: choose.oneOf(LOOP_CONTROLS), carried: [], body: round });
  }
  barrier(gen);
  results.observe(load(gen, other, pointer));
}

/** Writes a subgroup instruction, of which it leaves out the scope. */
type Emit = (opcode: Op, type: Type, ...operands: number[]) => Id;

interface Collective {
  readonly capability: Capability;
  readonly opcodes: readonly Op[];
  readonly types: readonly Type[];
  /** Whether the operand may differ between invocations. */
  readonly varies?: boolean;
  write(emit: Emit, opcode: Op, value: Value, gen: Generation): Id;
}

const WORDS = [I32, U32];
const reduction: Collective['write'] = (emit, opcode, { type, id }, { choose }) =>
  emit(opcode, type, choose.oneOf([GroupOperation.Reduce, GroupOperation.InclusiveScan]), id);
const IDEMPOTENT = [
  ...[Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax],
  ...[Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr],
];
const arithmetic = { capability: Capability.GroupNonUniformArithmetic, write: reduction };

const COLLECTIVES: readonly Collective[] = [
  { ...arithmetic, opcodes: IDEMPOTENT, types: WORDS },
  { ...arithmetic, opcodes: [Op.GroupNonUniformFMin, Op.GroupNonUniformFMax], types: [F32] },
  { ...arithmetic, opcodes: [Op.GroupNonUniformLogicalAnd, Op.GroupNonUniformLogicalOr], types: [BOOL] },
  {
    ...arithmetic,
    opcodes: [Op.GroupNonUniformIAdd],
    types: WORDS,
    varies: true,
    // The two scans differ by the invocation's own value.
    write(emit, opcode, { type, id }, { body }) {
      const scans = [GroupOperation.InclusiveScan, GroupOperation.ExclusiveScan].map((scan) =>
        emit(opcode, type, scan, id),
      );
      return body.emit(Op.ISub, type, scans);
    },
  },
  {
    capability: Capability.GroupNonUniformClustered,
    opcodes: [...IDEMPOTENT, Op.GroupNonUniformIAdd, Op.GroupNonUniformIMul, Op.GroupNonUniformBitwiseXor],
    types: WORDS,
    varies: true,
    write: (emit, opcode, { type, id }, { writer }) =>
      emit(opcode, type, GroupOperation.ClusteredReduce, id, writer.natural(1)),
  },
  {
    capability: Capability.GroupNonUniformVote,
    opcodes: [Op.GroupNonUniformAll, Op.GroupNonUniformAny, Op.GroupNonUniformAllEqual],
    types: [BOOL],
    write: (emit, opcode, { id }) => emit(opcode, BOOL, id),
  },
  {
    capability: Capability.GroupNonUniformBallot,
    opcodes: [Op.GroupNonUniformBroadcastFirst],
    types: [...WORDS, F32, rowOf(I32, 2)],
    write: (emit, opcode, { type, id }) => emit(opcode, type, id),
  },
  {
    capability: Capability.GroupNonUniformBallot,
    opcodes: [Op.GroupNonUniformInverseBallot],
    types: [BOOL],
    varies: true,
    write: (emit, opcode, { id }) => emit(opcode, BOOL, emit(Op.GroupNonUniformBallot, rowOf(U32, 4), id)),
  },
  {
    capability: Capability.GroupNonUniformShuffle,
    opcodes: [Op.GroupNonUniformShuffle, Op.GroupNonUniformShuffleXor],
    types: [...WORDS, F32],
    varies: true,
    write(emit, opcode, { type, id }, { body, stage, writer }) {
      if (opcode === Op.GroupNonUniformShuffleXor) return emit(opcode, type, id, writer.natural(0));
      return emit(opcode, type, id, body.emit(Op.Load, U32, [stage.builtIn(BuiltIn.SubgroupLocalInvocationId, U32)]));
    },
  },
  {
    capability: Capability.GroupNonUniformShuffleRelative,
    opcodes: [Op.GroupNonUniformShuffleUp, Op.GroupNonUniformShuffleDown],
    types: [...WORDS, F32],
    varies: true,
    write: (emit, opcode, { type, id }, { writer }) => emit(opcode, type, id, writer.natural(0)),
  },
];

function collective(gen: Generation): void {
  const { choose, writer, body, policy, results } = gen;
  const { capability, opcodes, types, varies = false, write } = choose.oneOf(COLLECTIVES);
  const opcode = choose.oneOf(opcodes);
  const helpers = { [Op.GroupNonUniformInverseBallot]: 'OpGroupNonUniformBallot', [Op.GroupNonUniformIAdd]: 'OpISub' };
  const names = [
    'GroupNonUniform',
    Capability[capability],
    core(opcode).name,
    (helpers as Record<number, string>)[opcode] ?? '',
  ];
  if (!policy.allows(...names)) return;
  writer.require(capability);
  const isUnsigned = opcode === Op.GroupNonUniformUMin || opcode === Op.GroupNonUniformUMax;
  const value = drawLoaded(gen, isUnsigned ? U32 : choose.oneOf(types), {}, varies).written();
  const emit: Emit = (each, type, ...operands) => body.emit(each, type, [writer.natural(Scope.Subgroup), ...operands]);
  results.observe(gen.keep(opaque(value.type, write(emit, opcode, value, gen))));
}

const isInStep = (gen: Generation): boolean => gen.policy.stage === 'compute' && isReachedByAll(gen);

export const COOPERATION_STATEMENTS: readonly Statement[] = [
  { family: 'invocations', weight: 0.6, needs: ['OpControlBarrier'], suits: isInStep, write: exchange },
  { family: 'invocations', weight: 0.8, suits: (gen) => isInStep(gen) && gen.writer.minor >= 3, write: collective },
];
