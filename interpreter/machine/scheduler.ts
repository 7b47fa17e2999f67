import type { Block } from '../../spirv/block.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Environment } from './environment.ts';
import { blaming, Halt, undefinedBehaviour, unsupported } from './halt.ts';
import { type Collective, Lane, type Operation, type Segment } from './lane.ts';
import type { Program } from './program.ts';
import { groupStarter } from './resources.ts';
import { ordered } from './schedule.ts';
import { bindStageInputs, type Invocations } from './stage.ts';

const MAX_LIVE_CELLS = 1 << 24;

function comparePositions(a: readonly number[], b: readonly number[]): number {
  for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return a.length - b.length;
}

/**
 * Runs each invocation until it ends or needs company. Of those that wait, the ones that are least far along go on
 * together, which makes them meet again at the merge of every construct.
 */
export class Scheduler {
  private readonly program: Program;
  private readonly fillers: readonly Operation[];
  private waiting: Lane[] = [];
  private readonly positions = new Map<Lane, number[]>();
  private readonly ranks = new Map<SpirvFunction, number[]>();
  /** By subgroup, how many invocations of the running group it holds. */
  private present: number[] = [];

  /** `spare` holds lanes of the same program that are not in use. */
  constructor(
    private readonly environment: Environment,
    private readonly invocations: Invocations,
    private readonly spare: Lane[],
  ) {
    this.program = environment.program;
    environment.invocations = invocations;
    environment.groupSize = invocations.groupSize;
    this.fillers = bindStageInputs(environment, invocations);
  }

  run(entry: Segment): void {
    const { environment, invocations } = this;
    const { groupSize, schedule } = environment;
    const startGroup = groupStarter(environment);
    const localOrder = ordered(groupSize, schedule.order);
    const seats = this.seating();
    const passes = schedule.splitsQuads || schedule.repeats > 0 ? 2 : 1;
    for (let pass = 0; pass < passes; pass++) {
      const stride = pass === 0 ? 1 : Math.max(1, schedule.repeats);
      const together = this.program.entry.kind.hasQuads ? 4 : 1;
      for (const group of ordered(Math.ceil(invocations.count / groupSize), schedule.order)) {
        const first = group * groupSize;
        const locals = localOrder.filter(
          (local) => first + local < invocations.count && Math.floor((first + local) / together) % stride === 0,
        );
        startGroup();
        this.present = new Array(Math.ceil(groupSize / schedule.subgroupSize)).fill(0);
        for (const local of locals) this.present[Math.floor(seats[local] / schedule.subgroupSize)]++;
        for (const local of locals) {
          // The pixels of one diagonal are covered in each pass.
          const isUncovered = schedule.splitsQuads && ((local ^ (local >> 1)) & 1) !== pass;
          const isHelper = isUncovered || (invocations.isHelper?.(first + local) ?? false);
          this.advance(this.start(first, local, seats[local], isHelper), entry);
        }
        while (this.waiting.length > 0) this.release();
        invocations.finishGroup?.(group);
      }
    }
    invocations.finishRun?.();
  }

  /** By local index, each invocation's seat. A quad stays together. */
  private seating(): number[] {
    const { groupSize, schedule } = this.environment;
    if (!this.program.entry.kind.hasQuads) return ordered(groupSize, schedule.seating);
    return ordered(groupSize / 4, schedule.seating).flatMap((quad) => [0, 1, 2, 3].map((corner) => 4 * quad + corner));
  }

  private start(first: number, localIndex: number, localSeat: number, isHelper: boolean): Lane {
    const { program, environment } = this;
    if (this.waiting.length * program.cells > MAX_LIVE_CELLS) unsupported('so large a workgroup of so large a shader');
    const lane = this.spare.pop() ?? new Lane(program.cells, environment);
    lane.environment = environment;
    lane.values.set(environment.globals.values);
    lane.doubts.set(environment.globals.doubts);
    lane.terms?.fill(undefined, 0, program.globalCells);
    lane.index = first + localIndex;
    lane.localIndex = localIndex;
    lane.seat = first + localSeat;
    lane.localSeat = localSeat;
    lane.returns.length = 0;
    lane.isDiscarded = lane.isHelper = isHelper;
    lane.isLost = false;
    lane.detour = lane.knowledge = undefined;
    for (const fill of this.fillers) fill(lane);
    return lane;
  }

  private advance(lane: Lane, start: Segment | undefined): void {
    const { environment } = this;
    const { budget } = environment.settings;
    const { interleaves } = environment.schedule;
    let segment = start;
    let at = 0;
    try {
      while (segment) {
        const { operations } = segment;
        for (at = 0; at < operations.length; at++) operations[at](lane);
        environment.steps += at + 1;
        if (environment.steps > budget) throw new Halt('over-budget', `it takes more than ${budget} steps`);
        const { collective } = segment;
        if (collective && (collective.scope === 'turn' ? interleaves : !collective.goesAlone?.(lane))) break;
        collective?.run([lane]);
        segment = segment.exit(lane);
        lane.detour?.passTo(lane, segment);
      }
    } catch (error) {
      if (error instanceof Halt) error.invocation = lane.index;
      throw blaming(error, (segment as Segment).instructions[at]);
    }
    lane.segment = segment;
    if (segment) {
      this.waiting.push(lane);
      if (segment.collective?.scope !== 'turn') this.positions.set(lane, this.positionOf(lane, segment));
    } else {
      this.invocations.finish?.(lane);
      this.spare.push(lane);
    }
  }

  private release(): void {
    const taker = this.waiting.find(({ segment }) => segment?.collective?.scope === 'turn');
    const released = taker ? [taker] : this.hindmost();
    const leaving = new Set(released);
    this.waiting = this.waiting.filter((lane) => !leaving.has(lane));
    const segment = released[0].segment as Segment;
    const collective = segment.collective as Collective;
    try {
      for (const company of this.companies(released, collective)) collective.run(company);
    } catch (error) {
      throw blaming(error, segment.instructions[segment.operations.length]);
    }
    for (const lane of released) this.advance(lane, segment.exit(lane));
  }

  private hindmost(): Lane[] {
    let found: Lane[] = [];
    let least: readonly number[] | undefined;
    for (const lane of this.waiting) {
      const position = this.positions.get(lane) as number[];
      const order = least ? comparePositions(position, least) : -1;
      if (order < 0) [found, least] = [[lane], position];
      else if (order === 0) found.push(lane);
    }
    return found;
  }

  private companies(lanes: Lane[], { scope, meeting }: Collective): Lane[][] {
    const { groupSize, schedule } = this.environment;
    if (scope === 'workgroup' && lanes.length < groupSize)
      undefinedBehaviour(`only some invocations reach ${meeting ?? 'the barrier'}`);
    if (scope === 'quad' && !this.program.entry.kind.hasQuads) unsupported('a derivative outside a fragment shader');
    if (scope === 'workgroup' || scope === 'turn') return [lanes];
    const size = scope === 'quad' ? 4 : schedule.subgroupSize;
    const companies: Lane[][] = [];
    for (const lane of lanes.toSorted((a, b) => a.localSeat - b.localSeat)) {
      const last = companies.at(-1);
      if (last && (last[0].localSeat ^ lane.localSeat) < size) last.push(lane);
      else companies.push([lane]);
    }
    if (scope === 'quad' || !schedule.staysApart) return companies;
    return companies.flatMap((company) => {
      const present = this.present[Math.floor(company[0].localSeat / size)];
      return company.length === present ? [company] : company.map((lane) => [lane]);
    });
  }

  /** For each call in progress: the loops around it with their iterations, then its block and its place there. */
  private positionOf(lane: Lane, current: Segment): number[] {
    const position: number[] = [];
    for (const segment of [...lane.returns, current]) {
      const { block } = segment;
      const { constructs } = block.fn;
      const ranks = this.ranksOf(block.fn);
      const loops: Block[] = [];
      for (let loop = block.isLoopHeader ? block : constructs.loopOf(block); loop; loop = constructs.loopOf(loop))
        loops.push(loop);
      for (const loop of loops.reverse()) position.push(ranks[loop.index], lane.values[this.program.slot(loop.id)]);
      // A call comes between the segment that makes it and the one that it returns to.
      position.push(ranks[block.index], segment === current ? segment.ordinal : segment.ordinal - 0.5);
    }
    return position;
  }

  private ranksOf(fn: SpirvFunction): number[] {
    let ranks = this.ranks.get(fn);
    if (!ranks) {
      ranks = new Array<number>(fn.blocks.length).fill(0);
      for (const [rank, block] of fn.constructs.order.entries()) ranks[block.index] = rank;
      this.ranks.set(fn, ranks);
    }
    return ranks;
  }
}
