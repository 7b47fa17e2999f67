import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { Inputs } from './inputs.ts';
import { Body, type Label, type Register } from './module/body.ts';
import { Buffer, type BufferSettings, OWN_ROW, type Place } from './module/buffer.ts';
import { Writer } from './module/writer.ts';
import type { Policy } from './policy.ts';
import { Results } from './results.ts';
import { Stage } from './stage.ts';
import { childOf, INVOCATION_DEPTH, type Point, ROOT, type Value } from './values/value.ts';

const INPUT_SETS = 2;

/** A variable or a part of a buffer that statements load from and store to. */
export interface MemoryObject extends Place {
  readonly isReadOnly?: boolean;
  /** Whether what it ends up holding is an output in any case. */
  readonly isOutput?: boolean;
  readonly isParameter?: boolean;
}

/** One step into a composite. `part` says which type it leads to. */
export interface Turn {
  readonly index: Id;
  readonly part: number;
  readonly isConstant: boolean;
}

/** What the statements that are being written may do. */
export interface Scope {
  /** How many more constructs may nest. */
  readonly nesting: number;
  /** Where a break or a continue may go. */
  readonly exits: readonly Label[];
  /** Those of them that belong to the innermost loop. */
  readonly loopExits: readonly Label[];
  readonly mayReturn: boolean;
  /** In a continue construct, where even a block that nothing reaches must lead to the back edge. */
  readonly isContinuing: boolean;
  /** Whether an invocation may come here more than once. */
  readonly repeats: boolean;
  readonly counters: readonly Register[];
  readonly writable: readonly Register[];
  /** It records the path taken. */
  readonly trace: Register | undefined;
  readonly objects: readonly MemoryObject[];
  /** The object that accesses lean to, and the way into it. */
  readonly focus: MemoryObject | undefined;
  readonly focusTurns: readonly Turn[];
}

export const OUTERMOST: Scope = {
  nesting: 0,
  exits: [],
  loopExits: [],
  mayReturn: true,
  isContinuing: false,
  repeats: false,
  counters: [],
  writable: [],
  trace: undefined,
  objects: [],
  focus: undefined,
  focusTurns: [],
};

/** All that is known while one program is written. */
export class Generation {
  readonly writer: Writer;
  readonly sets: readonly Point[] = Array.from({ length: INPUT_SETS }, () => childOf(ROOT));
  /** By input set. */
  readonly invocations: readonly (readonly Point[])[];
  readonly main: Body;
  readonly stage: Stage;
  readonly inputs: Inputs;
  readonly results: Results;
  readonly buffers: Buffer[] = [];
  /** What all invocations update atomically. */
  readonly tallies: Buffer;
  body: Body;
  scope: Scope;
  /** Whether some invocation may have ended, after which they can no longer work together. */
  hasLostInvocations = false;

  constructor(
    readonly choose: Chooser,
    readonly policy: Policy,
  ) {
    this.writer = new Writer(policy.environment.minor);
    this.invocations = this.sets.map((set) => Array.from({ length: policy.invocations }, () => childOf(set)));
    this.main = new Body(this.writer, this.invocations.flat(), INVOCATION_DEPTH, undefined);
    this.body = this.main;
    this.scope = { ...OUTERMOST, nesting: policy.nesting };
    this.stage = new Stage(this);
    this.results = new Results(this);
    this.inputs = new Inputs(this);
    this.tallies = this.buffer({ kind: 'storage', rows: 1, isReadOnly: false });
  }

  get isFull(): boolean {
    return this.writer.count >= this.policy.size;
  }

  within(changes: Partial<Scope>, work: () => void): void {
    const { scope } = this;
    this.scope = { ...scope, ...changes };
    work();
    this.scope = scope;
  }

  /** It is declared only if it gets a member. */
  buffer(settings: Omit<BufferSettings, 'binding' | 'hasStorageClass'>): Buffer {
    const { writer, choose, policy, buffers } = this;
    const isRelaxed = /^vulkan1\.[1-9]/.test(policy.environment.targetEnv) && choose.chance(0.15);
    const rule = {
      choose,
      slack: settings.isTight ? 0 : policy.slack,
      isRelaxed,
      alignsColumns: settings.kind === 'addressed',
      leastAlignment: settings.kind === 'uniform' ? 16 : 1,
    };
    const buffer = new Buffer(
      writer,
      { ...settings, binding: buffers.length, hasStorageClass: writer.minor >= 3 },
      rule,
    );
    buffers.push(buffer);
    return buffer;
  }

  pointerTo({ root, storage, path, type }: Place, opcode: Op = Op.AccessChain): Id {
    if (path.length === 0) return root;
    const indices = path.map((index) => (index === OWN_ROW ? this.stage.row().id : index));
    return this.body.emit(opcode, this.writer.pointerType(storage, type), [root, ...indices]);
  }

  /** Writes a value, and offers it to later statements. */
  keep(value: Value): Value {
    if (value.written().nature !== 'fragile' && !value.hasHoles) this.body.pool.push(value);
    return value;
  }
}
