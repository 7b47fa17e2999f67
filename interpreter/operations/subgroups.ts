// Subgroup instructions. An invocation's place in its subgroup is its seat modulo the subgroup size.
import { Glsl, GroupOperation, Op } from '../../spirv/enums.generated.ts';
import { Instruction } from '../../spirv/instruction.ts';
import { exact, type Reals, ZERO } from '../floats/reals.ts';
import { ADD, MAXIMUM, MINIMUM, MULTIPLY } from '../floats/rules.ts';
import type { Real } from '../floats/terms.ts';
import { unsupported } from '../machine/halt.ts';
import { type Collective, doubtOfCells, type Lane, realAt, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { hardened, OPEN, type Scalar, UNDEFINED } from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import { ZERO_SLOT } from '../machine/slots.ts';
import type { WideIntegers } from '../machine/wide-integers.ts';
import { type Combiner, floatCombiner, integerCombiner } from './atomics.ts';
import { GLSL_INTEGER_RULES, INTEGER_RULES } from './integers.ts';
import type { CollectiveTable, Compiler, OperationTable } from './table.ts';

const sizeFor = ({ environment }: Lane): number => environment.schedule.subgroupSize;
const placeOf = (lane: Lane): number => lane.localSeat % sizeFor(lane);

/** One cell of one invocation's result, given all that take part, in order. */
type Answer = (lane: Lane, cell: number, lanes: readonly Lane[]) => Real;

function isCompanyOpen({ environment }: Lane): boolean {
  return environment.hasOpenSubgroups || environment.unreliable.size > 0;
}

function together(prepare: (program: Program, at: Instruction) => Answer): Compiler<Collective> {
  return (program, at) => {
    const answer = prepare(program, at);
    const [to, { cells }] = [program.slot(at.id), program.layoutOf(at.id)];
    return {
      scope: 'subgroup',
      run(lanes) {
        const { environment } = lanes[0];
        environment.traits |= Trait.Subgroups;
        // Helper invocations may or may not take part.
        const isOpen = isCompanyOpen(lanes[0]) || lanes.some(({ isDiscarded }) => isDiscarded);
        for (const lane of lanes) {
          for (let cell = 0; cell < cells; cell++) {
            setReal(lane, to + cell, answer(lane, cell, lanes));
            if (isOpen) lane.doubts[to + cell] += OPEN;
          }
        }
      },
    };
  };
}

/** Each invocation reads the value of the one at the place that `source` answers. */
function reading(
  source: (place: number, operand: number, lanes: readonly Lane[], cluster: number) => number,
): Compiler<Collective> {
  return together((program, { operands: [, value, operand, clusterSize] }) => {
    const from = program.slot(value);
    const given = operand ? program.slot(operand) : ZERO_SLOT;
    const cluster = clusterSize ? program.constantOf(clusterSize) : 0;
    return (lane, cell, lanes) => {
      const place = source(placeOf(lane), lane.values[given], lanes, cluster || sizeFor(lane));
      const other = lanes.find((candidate) => placeOf(candidate) === place);
      return other
        ? { ...realAt(other, from + cell), doubt: other.doubts[from + cell] + lane.doubts[given] }
        : { value: 0, doubt: isCompanyOpen(lane) ? OPEN : UNDEFINED };
    };
  });
}

function fold(reals: Reals, combine: Combiner, lanes: readonly Lane[], slot: number): Real {
  const { wide } = lanes[0].environment.program;
  return lanes.map((lane) => realAt(lane, slot)).reduce((sum, next) => combine(reals, sum, next, wide));
}

/** Whether an invocation at `other` counts for the one at `place`. */
function takesPart(operation: GroupOperation, place: number, other: number, cluster: number): boolean {
  if (operation === GroupOperation.InclusiveScan) return other <= place;
  if (operation === GroupOperation.ExclusiveScan) return other < place;
  return operation === GroupOperation.Reduce || (place ^ other) < cluster;
}

type Identity = (scalar: Scalar, wide: WideIntegers) => number;

function arithmetic(combine: Combiner, identity: Identity): Compiler<Collective> {
  return together((program, { id, operands: [, operation, value, clusterSize] }) => {
    if (operation > GroupOperation.ClusteredReduce) unsupported('a partitioned subgroup operation');
    const { scalar } = program.layoutOf(id);
    const reals = program.realsFor(id, scalar.width);
    const from = program.slot(value);
    const cluster = clusterSize ? program.constantOf(clusterSize) : 0;
    return (lane, cell, lanes) => {
      if (cluster > sizeFor(lane)) return { value: 0, doubt: OPEN };
      const parts = lanes.filter((other) => takesPart(operation, placeOf(lane), placeOf(other), cluster));
      return parts.length === 0 ? exact(identity(scalar, program.wide)) : fold(reals, combine, parts, from + cell);
    };
  });
}

function vote(opcode: Op): Compiler<Collective> {
  const combine = integerCombiner(INTEGER_RULES[opcode]);
  return together((program, { id, operands }) => {
    const [from, reals] = [program.slot(operands[1]), program.realsFor(id, 32)];
    return (_lane, _cell, lanes) => fold(reals, combine, lanes, from);
  });
}

const allEqual = together((program, { id, operands }) => {
  const { cells, scalar } = program.layoutOf(operands[1]);
  const reals = program.realsFor(id, scalar.width, true);
  const from = program.slot(operands[1]);
  return (_lane, _cell, lanes) => {
    let [value, doubt] = [1, 0];
    for (const other of lanes) {
      for (let at = from; at < from + cells; at++) {
        if (other.values[at] !== lanes[0].values[at]) value = 0;
        doubt += scalar.isFloat ? reals.doubtOfOrder(realAt(other, at), realAt(lanes[0], at)) : other.doubts[at];
      }
    }
    return { value, doubt: hardened(doubt) };
  };
});

const ballot = together((program, { operands }) => {
  const from = program.slot(operands[1]);
  return (_lane, word, lanes) => {
    let [bits, doubt] = [0, 0];
    for (const other of lanes) {
      if (placeOf(other) >> 5 !== word) continue;
      bits |= other.values[from] << placeOf(other);
      doubt += other.doubts[from];
    }
    return { value: bits >>> 0, doubt };
  };
});

/** The instructions of the older extensions have no scope operand. */
function withoutScope(compile: Compiler<Collective>): Compiler<Collective> {
  return (program, { opcode, typeId, id, operands }) =>
    compile(program, new Instruction(opcode, typeId, id, [0, ...operands]));
}

const onIntegers = (opcode: Op, identity: Identity) => arithmetic(integerCombiner(INTEGER_RULES[opcode]), identity);
const extreme = (opcode: Glsl, identity: Identity) => arithmetic(integerCombiner(GLSL_INTEGER_RULES[opcode]), identity);
const allOnes: Identity = ({ width }, wide) => wide.cellOf(-1n, width);
const broadcast = reading((_, place) => place);
const broadcastFirst = reading((_place, _operand, lanes) => placeOf(lanes[0]));

export const SUBGROUP_COLLECTIVES: CollectiveTable = {
  [Op.GroupNonUniformElect]: together(() => (lane, _, lanes) => (lane === lanes[0] ? exact(1) : ZERO)),
  [Op.GroupNonUniformAll]: vote(Op.LogicalAnd),
  [Op.GroupNonUniformAny]: vote(Op.LogicalOr),
  [Op.GroupNonUniformAllEqual]: allEqual,
  [Op.GroupNonUniformBallot]: ballot,
  [Op.GroupNonUniformBroadcast]: broadcast,
  [Op.GroupNonUniformBroadcastFirst]: broadcastFirst,
  [Op.GroupNonUniformShuffle]: broadcast,
  [Op.GroupNonUniformShuffleXor]: reading((place, mask) => place ^ mask),
  [Op.GroupNonUniformShuffleUp]: reading((place, delta) => place - delta),
  [Op.GroupNonUniformShuffleDown]: reading((place, delta) => place + delta),
  [Op.GroupNonUniformRotateKHR]: reading(
    (place, delta, _, cluster) => (place & -cluster) + ((place + delta) & (cluster - 1)),
  ),
  [Op.GroupNonUniformQuadBroadcast]: reading((place, index) => (index < 4 ? (place & ~3) + index : -1)),
  [Op.GroupNonUniformQuadSwap]: reading((place, direction) => place ^ (direction + 1)),
  [Op.GroupNonUniformIAdd]: onIntegers(Op.IAdd, () => 0),
  [Op.GroupNonUniformIMul]: onIntegers(Op.IMul, () => 1),
  [Op.GroupNonUniformBitwiseAnd]: onIntegers(Op.BitwiseAnd, allOnes),
  [Op.GroupNonUniformBitwiseOr]: onIntegers(Op.BitwiseOr, () => 0),
  [Op.GroupNonUniformBitwiseXor]: onIntegers(Op.BitwiseXor, () => 0),
  [Op.GroupNonUniformLogicalAnd]: onIntegers(Op.LogicalAnd, () => 1),
  [Op.GroupNonUniformLogicalOr]: onIntegers(Op.LogicalOr, () => 0),
  [Op.GroupNonUniformLogicalXor]: onIntegers(Op.BitwiseXor, () => 0),
  [Op.GroupNonUniformUMin]: extreme(Glsl.UMin, allOnes),
  [Op.GroupNonUniformUMax]: extreme(Glsl.UMax, () => 0),
  [Op.GroupNonUniformSMin]: extreme(Glsl.SMin, ({ width }, wide) => wide.cellOf((1n << BigInt(width - 1)) - 1n, width)),
  [Op.GroupNonUniformSMax]: extreme(Glsl.SMax, ({ width }, wide) => wide.cellOf(1n << BigInt(width - 1), width)),
  [Op.GroupNonUniformFAdd]: arithmetic(floatCombiner(ADD), () => 0),
  [Op.GroupNonUniformFMul]: arithmetic(floatCombiner(MULTIPLY), () => 1),
  [Op.GroupNonUniformFMin]: arithmetic(floatCombiner(MINIMUM), () => Number.POSITIVE_INFINITY),
  [Op.GroupNonUniformFMax]: arithmetic(floatCombiner(MAXIMUM), () => Number.NEGATIVE_INFINITY),
  [Op.SubgroupBallotKHR]: withoutScope(ballot),
  [Op.SubgroupFirstInvocationKHR]: withoutScope(broadcastFirst),
  [Op.SubgroupReadInvocationKHR]: withoutScope(broadcast),
  [Op.SubgroupAllKHR]: withoutScope(vote(Op.LogicalAnd)),
  [Op.SubgroupAnyKHR]: withoutScope(vote(Op.LogicalOr)),
  [Op.SubgroupAllEqualKHR]: withoutScope(allEqual),
};

/** `answer` gets the places whose bits are set in a ballot, in order. Undefined stands for an undefined result. */
function onBallot(
  ballotIndex: number,
  answer: (places: number[], lane: Lane, at: Instruction, program: Program) => number | undefined,
): Compiler {
  return (program, at) => {
    const [to, from] = [program.slot(at.id), program.slot(at.operands[ballotIndex])];
    const last = program.slot(at.operands[at.operands.length - 1]);
    return (lane) => {
      lane.environment.traits |= Trait.Subgroups;
      const places: number[] = [];
      for (let place = 0; place < sizeFor(lane); place++)
        if ((lane.values[from + (place >> 5)] >>> place) & 1) places.push(place);
      const value = answer(places, lane, at, program);
      const doubt = doubtOfCells(lane, from, Math.ceil(sizeFor(lane) / 32)) + lane.doubts[last];
      setReal(lane, to, { value: value ?? 0, doubt: value === undefined ? UNDEFINED : doubt });
    };
  };
}

export const BALLOT_OPERATIONS: OperationTable = {
  [Op.GroupNonUniformInverseBallot]: onBallot(1, (places, lane) => Number(places.includes(placeOf(lane)))),
  [Op.GroupNonUniformBallotBitExtract]: onBallot(1, (places, lane, { operands }, program) => {
    const place = lane.values[program.slot(operands[2])];
    return place < sizeFor(lane) ? Number(places.includes(place)) : undefined;
  }),
  [Op.GroupNonUniformBallotBitCount]: onBallot(
    2,
    (places, lane, { operands }) => places.filter((other) => takesPart(operands[1], placeOf(lane), other, 0)).length,
  ),
  [Op.GroupNonUniformBallotFindLSB]: onBallot(1, (places) => places[0]),
  [Op.GroupNonUniformBallotFindMSB]: onBallot(1, (places) => places.at(-1)),
};
