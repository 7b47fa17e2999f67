import { canInsertBefore, isAvailableBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { isRealUse } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../context.ts';
import type { Placed, Use } from '../descriptors.ts';
import type { Chooser } from './chooser.ts';

type Test<T> = (candidate: T) => unknown;

const anything = (): boolean => true;
/** How far a walk along a block or up the dominator tree goes, which bounds the cost of a draw. */
const REACH = 48;
/** How many blocks on either side of the focus count as near it. */
const NEIGHBOURHOOD = 3;

/**
 * Draws places and values from the variant. Each draw looks at a bounded number of candidates, and so may
 * miss one that suits. Draws lean toward the focus, so that steps pile up on one region and interact.
 */
export class Sites {
  /** The label of the block that steps gather round, or 0. */
  focus: Id = 0;
  /** The share of draws that start at the focus. */
  pull = 0;
  private readonly module: Module;

  constructor(
    private readonly context: Context,
    private readonly choose: Chooser,
  ) {
    this.module = context.module;
  }

  block(suits: Test<Block> = anything): Block | undefined {
    const near = this.blockNearFocus();
    if (near && suits(near)) return near;
    return this.choose.find(this.module.withOpcode(Op.Label), ({ block }) => suits(block as Block))?.block;
  }

  /** A block that is known never to run. */
  deadBlock(suits: Test<Block> = anything): Block | undefined {
    const { module } = this;
    const label = this.choose.find(this.context.facts.deadBlocks.ids, (id) => {
      const block = module.block(id);
      return block && suits(block);
    });
    return module.block(label ?? 0);
  }

  /** A function that has a body. */
  function(suits: Test<SpirvFunction> = anything): SpirvFunction | undefined {
    return this.choose.find(this.module.functions, (fn) => fn.blocks.length > 0 && suits(fn));
  }

  /** An instruction of `block` other than its label. */
  instructionIn(block: Block, suits: Test<Placed> = anything): Placed | undefined {
    const { body } = block;
    let at = block.first;
    if (body.size > 4 * REACH) at = this.jumpInto(block);
    else for (let steps = this.choose.below(body.size); steps > 0; steps--) at = at.next as Instruction;
    for (let left = Math.min(body.size, REACH); left > 0; left--, at = at.next ?? block.first) {
      if (suits(at as Placed)) return at as Placed;
    }
    return undefined;
  }

  /** An instruction of any block. For particular opcodes, `withOpcode` is surer. */
  instruction(suits: Test<Placed> = anything): Placed | undefined {
    for (let tries = 0; tries < 6; tries++) {
      const block = this.block();
      const found = block && this.instructionIn(block, suits);
      if (found) return found;
    }
    return undefined;
  }

  /** An instruction of a block that has one of the opcodes. */
  withOpcode(opcodes: readonly Op[], suits: Test<Placed> = anything): Placed | undefined {
    const block = this.blockNearFocus();
    const near = block && this.instructionIn(block, (at) => opcodes.includes(at.opcode) && suits(at));
    if (near) return near;
    const start = this.choose.below(opcodes.length);
    for (let offset = 0; offset < opcodes.length; offset++) {
      const candidates = this.module.withOpcode(opcodes[(start + offset) % opcodes.length]);
      const found = candidates.length > 0 && this.choose.find(candidates, (at) => at.block && suits(at as Placed));
      if (found) return found as Placed;
    }
    return undefined;
  }

  /** An instruction of a reachable block that ordinary code may go before. */
  insertionPoint(suits: Test<Placed> = anything): Placed | undefined {
    return this.instruction((at) => canInsertBefore(at) && at.block.isReachable && suits(at));
  }

  /** A value that is available before `anchor`: mostly one computed shortly before it, else a parameter or a global. */
  valueBefore(anchor: Instruction, suits: Test<Instruction> = anything): Instruction | undefined {
    const usable = (at: Instruction): unknown =>
      this.isValue(at) && suits(at) && isAvailableBefore(this.module, at.id, anchor);
    const recent = this.choose.chance(0.8) ? this.recentValue(anchor, usable) : undefined;
    if (recent) return recent;
    const parameter =
      anchor.fn && anchor.fn.header.size > 1 && this.choose.chance() && this.choose.find(anchor.fn.parameters, usable);
    if (parameter) return parameter;
    for (const opcode of this.choose.oneOf(GLOBAL_ORDERS)) {
      const found = this.choose.find(this.module.withOpcode(opcode), usable, 8);
      if (found) return found;
    }
    return this.recentValue(anchor, usable);
  }

  /** Like `valueBefore`, for one type. */
  valueOfType(type: Id, anchor: Instruction, suits: Test<Instruction> = anything): Instruction | undefined {
    const usable = (at: Instruction): unknown =>
      at.typeId === type && this.isValue(at) && suits(at) && isAvailableBefore(this.module, at.id, anchor);
    return (
      (this.choose.chance(0.7) && this.recentValue(anchor, usable)) ||
      this.choose.find(this.module.withType(type), usable)
    );
  }

  /** A type that the module declares with one of the opcodes. */
  type(opcodes: readonly Op[], suits: Test<Id> = anything): Id {
    const start = this.choose.below(opcodes.length);
    for (let offset = 0; offset < opcodes.length; offset++) {
      const found = this.choose.find(this.module.withOpcode(opcodes[(start + offset) % opcodes.length]), ({ id }) =>
        suits(id),
      );
      if (found) return found.id;
    }
    return 0;
  }

  /** A use of `id` as an operand in some block. */
  useOf(id: Id, suits: Test<Use> = anything): Use | undefined {
    let found: Use | undefined;
    this.choose.find(this.module.usersOf(id), (user) => {
      if (!user.block || !isRealUse(user)) return false;
      const slot = this.choose.find(
        user.idSlots,
        (at) => user.operands[at] === id && suits({ user: user as Placed, slot: at }),
      );
      if (slot !== undefined) found = { user: user as Placed, slot };
      return found;
    });
    return found;
  }

  private isValue({ opcode, typeId }: Instruction): boolean {
    return typeId !== 0 && opcode !== Op.Function && this.module.opcodeOf(typeId) !== Op.TypeVoid;
  }

  /** Walks back from `anchor` and up its dominators, passing over a random few of the values that suit. */
  private recentValue(anchor: Instruction, usable: Test<Instruction>): Instruction | undefined {
    let toPass = this.choose.below(4);
    let passed: Instruction | undefined;
    let block = anchor.block;
    let at = anchor.previous;
    for (let steps = 0; block && steps < REACH; steps++) {
      if (!at) {
        block = block.fn.dominators.parentOf(block);
        at = block?.body.last;
        continue;
      }
      if (at.typeId !== 0 && usable(at)) {
        if (toPass-- === 0) return at;
        passed = at;
      }
      at = at.previous;
    }
    return passed;
  }

  /** Lands somewhere in a long block without walking it, by way of a random id. */
  private jumpInto(block: Block): Instruction {
    for (let tries = 0; tries < REACH; tries++) {
      const definition = this.module.definition(this.choose.below(this.module.bound));
      if (definition?.block === block && definition !== block.label) return definition;
    }
    let at = block.terminator;
    for (let steps = this.choose.below(4 * REACH); steps > 0; steps--) at = at.previous as Instruction;
    return at;
  }

  private blockNearFocus(): Block | undefined {
    const centre = this.focus !== 0 && this.choose.chance(this.pull) ? this.module.block(this.focus) : undefined;
    if (!centre) return undefined;
    const { blocks } = centre.fn;
    const first = Math.max(0, centre.index - NEIGHBOURHOOD);
    return blocks[this.choose.between(first, Math.min(blocks.length - 1, centre.index + NEIGHBOURHOOD))];
  }
}

const GLOBAL_ORDERS: readonly (readonly Op[])[] = [
  [Op.Constant, Op.ConstantComposite, Op.Variable],
  [Op.ConstantComposite, Op.Variable, Op.Constant],
  [Op.Variable, Op.Constant, Op.ConstantComposite],
  [Op.ConstantTrue, Op.SpecConstant, Op.ConstantFalse, Op.Constant, Op.Variable],
];
