// Cuts that ask whether a failure needs an instruction. They put nothing in its place that a compiler would fold.
import { dropCases, dropConstructs, takeArm, unloop } from '../../replay/reduce/flow-cuts.ts';
import { dropFunctions } from '../../replay/reduce/function-cuts.ts';
import { type Cut, isData, type Pass } from '../../replay/reduce/surgery.ts';
import type { Block } from '../../spirv/block.ts';
import { branchIf } from '../../spirv/build.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { wordsFor } from '../../spirv/literals.ts';
import { type Module, sameWords } from '../../spirv/module.ts';
import { isAccessChain, isConstant, isFixedConstant, isMerge, isTerminator } from '../../spirv/opcodes.ts';
import { pointeeOf, storageClassOf } from '../../spirv/types.ts';
import { codeOf, isPlumbing, nameOf } from './instruction-names.ts';
import { newVariable, opaqueValue } from './stand-ins.ts';

const OWN_STORAGE: readonly unknown[] = [StorageClass.Function, StorageClass.Private, StorageClass.Workgroup];

const hideCode: Pass = (module) =>
  codeOf(module)
    .filter((at) => !isTerminator(at.opcode) && !isMerge(at.opcode) && !isAccessChain(at.opcode))
    .filter((at) => !isPlumbing(nameOf(module, at)))
    .reverse()
    .map((subject) => ({
      subject,
      make: (surgery) =>
        subject.block && isData(module, subject.typeId)
          ? surgery.substitute(subject, opaqueValue(surgery, subject, subject.typeId))
          : surgery.delete(subject),
    }));

const chainsOf = (module: Module): Instruction[] => codeOf(module).filter(({ opcode }) => isAccessChain(opcode));

/** Chains that are alike get one variable, so that they still meet. */
const useWholeVariables: Pass = (module) =>
  chainsOf(module).map((subject) => ({
    subject,
    make(surgery) {
      const { typeId, operands, fn } = subject;
      const own = storageClassOf(module, typeId) as StorageClass;
      const alike = chainsOf(module).filter((chain) => chain.fn === fn && sameWords(chain.operands, operands));
      const isAtomic = alike.some(({ id }) =>
        module.usersOf(id).some((user) => nameOf(module, user).startsWith('OpAtomic')),
      );
      const storage = OWN_STORAGE.includes(own) ? own : isAtomic ? StorageClass.Workgroup : StorageClass.Private;
      const whole = newVariable(surgery, subject, pointeeOf(module, typeId), storage);
      for (const chain of alike) surgery.substitute(chain, whole);
    },
  }));

const useFixedIndices: Pass = (module) =>
  chainsOf(module).map((subject) => ({
    subject,
    make(surgery) {
      const isDynamic = (id: number, slot: number): boolean => slot > 0 && !isConstant(module.opcodeOf(id));
      if (!subject.operands.some(isDynamic)) return false;
      return surgery.renameOperands(subject, (id, slot) =>
        isDynamic(id, slot)
          ? surgery.declare(Op.Constant, module.typeOf(id), wordsFor(module, module.typeOf(id), 0))
          : id,
      );
    },
  }));

const branchInPlaceOfSwitch: Pass = (module) =>
  codeOf(module)
    .filter(({ opcode }) => opcode === Op.Switch)
    .map((subject) => ({
      subject,
      make(surgery) {
        const block = subject.block as Block;
        const [first, second] = block.successors;
        if (!second) return false;
        const condition = opaqueValue(surgery, subject, surgery.declare(Op.TypeBool, 0));
        return surgery.terminate(block, branchIf(condition, first.id, second.id), block.merge);
      },
    }));

export const ABLATIONS: readonly Pass[] = [
  dropFunctions,
  dropConstructs,
  unloop,
  dropCases,
  takeArm(0),
  takeArm(1),
  branchInPlaceOfSwitch,
  hideCode,
  useWholeVariables,
  useFixedIndices,
  // What was hidden may have been all that a construct was there for.
  dropConstructs,
];

/** One cut for each constant that the instruction uses. Its neighbours lose it too, in case they must have the same. */
export function hideConstants(module: Module, subject: Instruction): Cut[] {
  const { operands, idSlots, opcode, block, fn } = subject;
  const ids = block && !isAccessChain(opcode) ? idSlots.map((slot) => operands[slot]) : [];
  const isNear = (user: Instruction): boolean =>
    user.fn === fn &&
    (user === subject || (subject.uses(user.id) && !isAccessChain(user.opcode) && user.opcode !== Op.Variable));
  return [...new Set(ids)]
    .filter((id) => isFixedConstant(module.opcodeOf(id)))
    .map((id) => ({
      subject,
      make: (surgery) => surgery.replaceUses(id, opaqueValue(surgery, subject, module.typeOf(id), id), isNear),
    }));
}

/** Reducing puts constants wherever it can, and any rewrite then looks like a fold. These cuts keep every value. */
export const hideAllConstants: Pass = (module) =>
  codeOf(module).flatMap((at) => (isPlumbing(nameOf(module, at)) ? [] : hideConstants(module, at)));
