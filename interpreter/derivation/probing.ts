// Which instructions some inputs reveal: those whose result cannot be a little off without a compared output showing it.
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { componentTypeOf, storageClassOf, widthOf } from '../../spirv/types.ts';
import { CompiledShader, Executable, outputsOf } from '../execute.ts';
import type { Observer } from '../machine/control-flow.ts';
import { orStop } from '../machine/halt.ts';
import type { Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { roundToWidth } from '../machine/scalars.ts';
import type { Oracle } from '../oracle.ts';

/** What setting up a run and comparing its outputs costs, in steps. */
const OVERHEAD = 300;

/** Arithmetic, and the indexes that a stage is given. */
function isProbed(module: Module, { opcode, typeId, operands }: Instruction): boolean {
  const isArithmetic =
    (opcode >= Op.SNegate && opcode <= Op.Dot) ||
    (opcode >= Op.ShiftRightLogical && opcode <= Op.BitCount) ||
    opcode === Op.ExtInst;
  const isInput = opcode === Op.Load && storageClassOf(module, module.typeOf(operands[0])) === StorageClass.Input;
  if (!isArithmetic && !isInput) return false;
  const component = componentTypeOf(module, typeId);
  if (module.opcodeOf(component) === Op.TypeFloat) return isArithmetic;
  return module.opcodeOf(component) === Op.TypeInt && widthOf(module, component) <= 32;
}

/** What one set of inputs does for the hidden results. */
export interface Probe {
  /** Those of the wanted ones that it gives a value other than zero. */
  readonly computed: readonly Id[];
  readonly revealed: ReadonlySet<Id>;
  /** Those that it computes and may reveal, for which the work did not suffice. */
  readonly untried: readonly Id[];
}

/** Runs one module with chosen results nudged. A zero stays, as many a wrong instruction would give it too. */
export class Prober implements Observer {
  /** The results that no inputs have revealed yet. */
  readonly hidden: Set<Id>;
  /** In steps. */
  work = 0;
  private readonly shader: CompiledShader;
  private readonly executables = new Map<Program, Executable>();
  private readonly nudged: Uint8Array;
  /** Set for each of those that a run has changed. */
  private readonly changed: Uint8Array;
  private readonly places: ReadonlyMap<Id, number>;

  constructor(private readonly module: Module) {
    const probed = module.functions.flatMap((fn) => fn.instructions().filter((at) => at.block && isProbed(module, at)));
    this.shader = new CompiledShader(module);
    this.hidden = new Set(probed.map(({ id }) => id));
    this.places = new Map(probed.map(({ id }, at) => [id, at]));
    [this.nudged, this.changed] = [new Uint8Array(probed.length), new Uint8Array(probed.length)];
  }

  /** It looks no further unless they reveal one of `wanted`, and stops once its work has got to `limit`. */
  probe(oracle: Oracle, limit: number, wanted: ReadonlySet<Id> = this.hidden): Probe {
    const revealed = new Set<Id>();
    const changedAmong = (ids: Iterable<Id>): Id[] => [...ids].filter((id) => this.changed[this.placeOf(id)]);
    const isWorthwhile = wanted.size > 0 && this.shows(oracle, wanted);
    const computed = changedAmong(wanted);
    if (!isWorthwhile) return { computed, revealed, untried: [] };
    const others = [...this.hidden].filter((id) => !wanted.has(id));
    const left = [...computed, ...(others.length > 0 && this.shows(oracle, others) ? changedAmong(others) : [])];
    while (left.length > 0 && this.work <= limit) {
      const id = left.shift() as Id;
      if (!revealed.has(id) && this.shows(oracle, [id])) this.addWithSoleUsers(id, revealed);
    }
    return { computed, revealed, untried: left.filter((id) => !revealed.has(id)) };
  }

  entering(): undefined {}

  after(program: Program, { id }: Instruction): Operation | undefined {
    const place = this.places.get(id);
    if (place === undefined) return undefined;
    const [slot, { cells, scalar }] = [program.slot(id), program.layoutOf(id)];
    const { nudged, changed } = this;
    // Neighbours get other amounts, or their difference and quotient would stay.
    const amount = 1 + (place % 3);
    return ({ values }) => {
      for (let at = slot; nudged[place] && at < slot + cells; at++) {
        if (values[at] === 0) continue;
        values[at] = scalar.isFloat
          ? roundToWidth(values[at] * (1 + amount / 16), scalar.width)
          : (values[at] + amount) % 2 ** scalar.width;
        changed[place] = 1;
      }
    };
  }

  private placeOf(id: Id): number {
    return this.places.get(id) as number;
  }

  /** A change that has only one way to go has gone through the instructions on that way. */
  private addWithSoleUsers(first: Id, revealed: Set<Id>): void {
    for (let id = first; id !== 0 && !revealed.has(id); ) {
      if (this.hidden.has(id)) revealed.add(id);
      const users = this.module.usersOf(id).filter(({ block }) => block);
      id = users.length === 1 && users[0].opcode !== Op.Phi ? users[0].id : 0;
    }
  }

  /** A run that halts shows the change too. */
  private shows(oracle: Oracle, ids: Iterable<Id>): boolean {
    const { inputs, steps } = oracle;
    const { program } = this.shader.executableFor(inputs);
    const executable = this.executables.get(program) ?? new Executable(program, this);
    this.executables.set(program, executable);
    this.nudged.fill(0);
    for (const id of ids) [this.nudged[this.placeOf(id)], this.changed[this.placeOf(id)]] = [1, 0];
    this.work += steps + OVERHEAD;
    const run = orStop(() => executable.run(inputs, { budget: 4 * steps + OVERHEAD }));
    return 'kind' in run || oracle.compareOutputs(outputsOf(run)).kind !== 'same';
  }
}
