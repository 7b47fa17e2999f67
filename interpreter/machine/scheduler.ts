import type { Block } from '../../spirv/block.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { ControlFlow } from './control-flow.ts';
import { blaming, Halt, undefinedBehaviour, unsupported } from './halt.ts';
import { type Collective, Lane, type Segment } from './lane.ts';
import type { Program } from './program.ts';

/** What a stage does around each invocation. */
export interface Invocations {
  readonly count: number;
  readonly hasQuads: boolean;
  startGroup(): void;
  start(lane: Lane): void;
  finish(lane: Lane): void;
}

const MAX_LIVE_CELLS = 1 << 24;

function ordered(count: number, order: number): number[] {
  const all = Array.from({ length: count }, (_, at) => (order === 1 ? count - 1 - at : at));
  for (let at = count - 1, state = order; order > 1 && at > 0; at--) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const other = (state >>> 8) % (at + 1);
    [all[at], all[other]] = [all[other], all[at]];
  }
  return all;
}

function comparePositions(a: readonly number[], b: readonly number[]): number {
  for (let at = 0; at < a.length && at < b.length; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return a.length - b.length;
}

/**
 * Runs each invocation until it ends or needs company. Of those that wait, the ones that are least far along go on
 * together, which makes them meet again at the merge of every construct.
 */
export class Scheduler {
  private readonly spare: Lane[] = [];
  private waiting: Lane[] = [];
  private readonly positions = new Map<Lane, number[]>();
  private readonly ranks = new Map<SpirvFunction, number[]>();

  constructor(
    private readonly program: Program,
    private readonly flow: ControlFlow,
    private readonly invocations: Invocations,
    private readonly budget: number,
  ) {}

  run(main: SpirvFunction): void {
    const { program, invocations } = this;
    const { groupSize, schedule } = program.environment;
    const values = program.template.values.subarray(0, program.globalCells);
    const doubts = program.template.doubts.subarray(0, program.globalCells);
    const entry = this.flow.entryOf(main);
    const localOrder = ordered(groupSize, schedule.order);
    for (const group of ordered(Math.ceil(invocations.count / groupSize), schedule.order)) {
      invocations.startGroup();
      for (const local of localOrder) {
        if (group * groupSize + local >= invocations.count) continue;
        if (this.waiting.length * program.cells > MAX_LIVE_CELLS)
          unsupported('so large a workgroup of so large a shader');
        const lane = this.spare.pop() ?? new Lane(program.cells, program.environment);
        lane.values.set(values);
        lane.doubts.set(doubts);
        lane.index = group * groupSize + local;
        lane.localIndex = local;
        lane.returns.length = lane.workgroupSync = lane.subgroupSync = 0;
        lane.isDiscarded = false;
        invocations.start(lane);
        this.advance(lane, entry);
      }
      while (this.waiting.length > 0) this.release();
    }
  }

  private advance(lane: Lane, start: Segment | undefined): void {
    const { environment } = lane;
    let segment = start;
    let at = 0;
    try {
      while (segment) {
        const { operations } = segment;
        for (at = 0; at < operations.length; at++) operations[at](lane);
        environment.steps += at + 1;
        if (environment.steps > this.budget) throw new Halt('over-budget', `it takes more than ${this.budget} steps`);
        if (segment.collective) break;
        segment = segment.exit(lane);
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
      this.invocations.finish(lane);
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

  private companies(lanes: Lane[], { scope }: Collective): Lane[][] {
    const { groupSize, schedule } = this.program.environment;
    if (scope === 'workgroup' && lanes.length < groupSize)
      undefinedBehaviour('only some invocations reach the barrier');
    if (scope === 'quad' && !this.invocations.hasQuads) unsupported('a derivative outside a fragment shader');
    if (scope === 'workgroup' || scope === 'turn') return [lanes];
    const size = scope === 'quad' ? 4 : schedule.subgroupSize;
    const companies: Lane[][] = [];
    for (const lane of lanes.toSorted((a, b) => a.localIndex - b.localIndex)) {
      const last = companies.at(-1);
      if (last && (last[0].localIndex ^ lane.localIndex) < size) last.push(lane);
      else companies.push([lane]);
    }
    if (scope === 'quad' || !schedule.staysApart) return companies;
    return companies.flatMap((company) => {
      const first = company[0].localIndex & -size;
      const present = Math.min(
        size,
        groupSize - first,
        this.invocations.count - (company[0].index - company[0].localIndex) - first,
      );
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
