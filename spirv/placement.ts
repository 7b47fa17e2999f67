// Rules on where an instruction may stand, most of which come with extensions. spirv-val checks only some of them.
import { instructionDominates } from './availability.ts';
import { isDebugInstruction } from './effects.ts';
import { Op } from './enums.generated.ts';
import type { Id, Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import { continuedOpcodeOf, isBranch, isExtInst } from './opcodes.ts';
import { elementCountOf } from './types.ts';

/** A rule that few modules come under. */
export interface PlacementRule {
  concerns(module: Module): boolean;
  holds(module: Module): boolean;
}

/** A rule on each instruction that has one of the opcodes. */
function onEach(opcodes: readonly Op[], isPlaced: (at: Instruction, module: Module) => boolean): PlacementRule {
  return {
    concerns: (module) => opcodes.some((opcode) => module.withOpcode(opcode).length > 0),
    holds: (module) => opcodes.every((opcode) => module.withOpcode(opcode).every((at) => isPlaced(at, module))),
  };
}

export const loopControlPrecedesBranch: PlacementRule = onEach(
  [Op.LoopControlINTEL],
  ({ next }) => next !== undefined && isBranch(next.opcode) && next.opcode !== Op.Switch,
);

export const loopControlHeadsLoop: PlacementRule = onEach(
  [Op.LoopControlINTEL],
  ({ block }) => block?.predecessors.some((from) => from === block || block.dominates(from)) === true,
);

/** An OpVmeImageINTEL goes straight to the motion-estimation instructions of its own block. */
export const motionImageStaysWithUses: PlacementRule = onEach([Op.VmeImageINTEL], ({ id, block }, module) =>
  module.usersOf(id).every((user) => !user.block || (user.block === block && user.opcode > Op.VmeImageINTEL)),
);

export const memoryIsSavedBeforeArray: PlacementRule = onEach(
  [Op.VariableLengthArrayINTEL, Op.UntypedVariableLengthArrayINTEL],
  (array, module) => module.withOpcode(Op.SaveMemoryINTEL).some((save) => instructionDominates(save, array)),
);

const continuationsFollow = onEach(
  [
    Op.TypeStructContinuedINTEL,
    Op.ConstantCompositeContinuedINTEL,
    Op.SpecConstantCompositeContinuedINTEL,
    Op.CompositeConstructContinuedINTEL,
  ],
  ({ opcode, previous }) => previous?.opcode === opcode || previous?.opcode === continuedOpcodeOf(opcode),
);

function operandCountWithContinuations(first: Instruction): number {
  let count = first.operands.length;
  for (let at = first.next; at && continuedOpcodeOf(at.opcode) === first.opcode; at = at.next)
    count += at.operands.length;
  return count;
}

const compositesAreComplete = onEach(
  [Op.ConstantComposite, Op.SpecConstantComposite, Op.CompositeConstruct],
  (composite, module) => {
    const type = module.definition(composite.typeId);
    const count = operandCountWithContinuations(composite);
    if (type?.opcode === Op.TypeStruct) return count === operandCountWithContinuations(type);
    // The length of an array may be unknown.
    return type?.opcode !== Op.TypeArray || [0, count].includes(elementCountOf(module, type.id));
  },
);

/** A composite that is spelt in several instructions has them all, one after another. */
export const longCompositesStayWhole: PlacementRule = {
  concerns: continuationsFollow.concerns,
  holds: (module) => continuationsFollow.holds(module) && compositesAreComplete.holds(module),
};

/** What an OpDecorateId says of its target is defined before that target. */
export const decorationOperandsComeFirst: PlacementRule = onEach(
  [Op.DecorateId, Op.MemberDecorateIdEXT],
  ({ operands, idSlots }, module) => {
    const [target, ...parameters] = idSlots.map((slot) => module.definition(operands[slot]));
    const { globals } = module;
    return target?.list !== globals || parameters.every((at) => at?.list === globals && globals.precedes(at, target));
  },
);

/** Functions may come in any order, so only an instruction that names one, or what stands between them, is at risk. */
function namesFunctionOrFooter(module: Module, { operands, idSlots }: Instruction): boolean {
  return idSlots.some((slot) => {
    const named = module.definition(operands[slot]);
    return named?.fn !== undefined && (named.opcode === Op.Function || named.list === named.fn.footer);
  });
}

/** OpExtInstWithForwardRefsKHR names an id that is defined later. OpExtInst names none, debug information aside. */
export const forwardReferencesAreDeclared: PlacementRule = {
  concerns: (module) =>
    module.withOpcode(Op.ExtInstWithForwardRefsKHR).length > 0 ||
    module.withOpcode(Op.ExtInst).some((at) => namesFunctionOrFooter(module, at) && !isDebugInstruction(module, at)),
  holds(module) {
    const defined = new Set<Id>();
    let holds = true;
    module.forEachInstruction((at) => {
      if (isExtInst(at.opcode)) {
        const looksAhead = at.idSlots.some((slot) => !defined.has(at.operands[slot]));
        holds &&= at.opcode === Op.ExtInst ? !looksAhead || isDebugInstruction(module, at) : looksAhead;
      }
      defined.add(at.id);
    });
    return holds;
  },
};

/** Graphs and their entry points are the last section, after every declaration and function. */
export const graphsComeLast: PlacementRule = onEach([Op.GraphEntryPointARM, Op.GraphEndARM], (at, module) => {
  const isInLastList = at.list === (module.functions.at(-1)?.footer ?? module.globals);
  const { next } = at;
  return isInLastList && (!next || next.opcode === Op.GraphARM || next.opcode === Op.GraphEntryPointARM);
});

export const HANDLE_TYPES: readonly Op[] = [Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage];

/** How many images and samplers are used outside the block that loads or makes them. The specification allows none. */
export function partedHandlesIn(module: Module): number {
  const isParted = ({ id, block, opcode }: Instruction): boolean =>
    block !== undefined &&
    opcode !== Op.Undef &&
    module.usersOf(id).some((user) => user.block && user.block !== block && !isDebugInstruction(module, user));
  let count = 0;
  for (const opcode of HANDLE_TYPES)
    for (const type of module.withOpcode(opcode))
      for (const handle of module.withType(type.id)) count += +isParted(handle);
  return count;
}

/** spirv-val checks it only for OpSampledImage, and spirv-fuzz's files break it, so a replay does not heed it. */
export const handlesStayWithUses: PlacementRule = {
  concerns: (module) => HANDLE_TYPES.some((opcode) => module.withOpcode(opcode).length > 0),
  holds: (module) => partedHandlesIn(module) === 0,
};

export const PLACEMENT_RULES: readonly PlacementRule[] = [
  loopControlPrecedesBranch,
  loopControlHeadsLoop,
  motionImageStaysWithUses,
  memoryIsSavedBeforeArray,
  longCompositesStayWhole,
  decorationOperandsComeFirst,
  forwardReferencesAreDeclared,
  graphsComeLast,
  handlesStayWithUses,
];
