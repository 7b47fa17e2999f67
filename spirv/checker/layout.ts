// Whether each instruction stands where its opcode may.

import { isKnownOpcode } from '../binary.ts';
import type { Block } from '../block.ts';
import { isDebugInstruction } from '../effects.ts';
import { Capability, Op } from '../enums.generated.ts';
import { newestMinorVersionOf, type ValidationOptions } from '../environment.ts';
import type { SpirvFunction } from '../function.ts';
import { opcodeName } from '../grammar.ts';
import type { Instruction } from '../instruction.ts';
import type { Module } from '../module.ts';
import { isNonSemantic } from '../non-semantic.ts';
import { FIRST_EXTENSION_OPCODE, isConstant, isExtInst, isMerge, isTerminator, isTypeDeclaration } from '../opcodes.ts';
import { sectionFor } from '../read-module.ts';
import type { Complaint } from './rule.ts';

export function checkModuleLayout(module: Module, { targetEnv }: ValidationOptions): Complaint {
  if (targetEnv && module.minorVersion > newestMinorVersionOf(targetEnv)) {
    return `SPIR-V 1.${module.minorVersion} is too new for ${targetEnv}`;
  }
  const memoryModels = module.withOpcode(Op.MemoryModel).length;
  if (memoryModels !== 1) return `the module needs one OpMemoryModel, and has ${memoryModels}`;
  for (const section of module.sections) {
    for (let at = section.first; at; at = at.next) {
      if (at.opcode >= FIRST_EXTENSION_OPCODE || !isKnownOpcode(at.opcode)) continue;
      if (sectionFor(module, at.opcode) !== section) return `${opcodeName(at.opcode)} stands after its section`;
      if (section === module.globals && !isGlobal(module, at))
        return `${opcodeName(at.opcode)} stands outside any function`;
    }
  }
  const mayLackEntryPoint = module.declares(Capability.Linkage) || module.extensions.size > 0;
  if (module.entryPoints.size === 0 && !mayLackEntryPoint) return 'the module has no OpEntryPoint';
  const { functions } = module;
  const late = functions.find(({ blocks }, at) => at > 0 && blocks.length === 0 && functions[at - 1].blocks.length > 0);
  return late && `function %${late.id} has no body, so it must come before those that have one`;
}

function isDeclaration(opcode: Op): boolean {
  return isTypeDeclaration(opcode) || isConstant(opcode) || opcode === Op.TypeForwardPointer;
}

function isGlobal(module: Module, instruction: Instruction): boolean {
  const { opcode } = instruction;
  if (opcode === Op.Variable || opcode === Op.Undef || opcode === Op.ConstantPipeStorage) return true;
  return isDeclaration(opcode) || isNonSemantic(module, instruction) || isDebugInstruction(module, instruction);
}

function setNameOf(module: Module, { opcode, operands }: Instruction): string {
  return isExtInst(opcode) ? module.extendedSetName(operands[0]) : '';
}

export function checkFunctionLayout(fn: SpirvFunction): Complaint {
  const { module, header, footer } = fn;
  for (let at = header.first?.next; at; at = at.next) {
    if (at.opcode === Op.FunctionParameter || at.opcode >= FIRST_EXTENSION_OPCODE) continue;
    if (!isDebugInstruction(module, at)) return `${opcodeName(at.opcode)} stands before the first block`;
  }
  for (let at = footer.first?.next; at; at = at.next) {
    // Graphs follow the last function, and hold ordinary instructions.
    if (at.opcode >= FIRST_EXTENSION_OPCODE) break;
    if (!isNonSemantic(module, at)) return `${opcodeName(at.opcode)} stands after OpFunctionEnd`;
  }
  if (fn.blocks.length === 0 && !module.declares(Capability.Linkage)) return 'the body is missing';
  for (const block of fn.blocks) {
    const complaint = checkBlockLayout(module, block);
    if (complaint) return `block %${block.id} ${complaint}`;
  }
  return undefined;
}

function checkBlockLayout(module: Module, { body, index }: Block): Complaint {
  if (!body.last || (!isTerminator(body.last.opcode) && isKnownOpcode(body.last.opcode))) return 'has no terminator';
  let isAtStart = true;
  for (let at = body.first; at; at = at.next) {
    const { opcode, next } = at;
    if (opcode === Op.Phi) {
      if (index === 0 || !isAtStart) return `cannot hold the OpPhi %${at.id} there`;
    } else if (opcode === Op.Variable || opcode === Op.UntypedVariableKHR) {
      if (index > 0 || !isAtStart) return `cannot hold the OpVariable %${at.id} there`;
    } else if (isAtStart && isKnownOpcode(opcode)) {
      isAtStart = /^(OpenCL\.)?DebugInfo/.test(setNameOf(module, at));
    }
    if (isTerminator(opcode) && next) return 'goes on after its terminator';
    if (isMerge(opcode) && !fitsMerge(opcode, next?.opcode))
      return `has no fitting branch after its ${opcodeName(opcode)}`;
    if (isBarredFromBlocks(module, opcode)) return `cannot hold an ${opcodeName(opcode)}`;
  }
  return undefined;
}

function fitsMerge(merge: Op, branch: Op | undefined): boolean {
  return branch === Op.BranchConditional || branch === (merge === Op.LoopMerge ? Op.Branch : Op.Switch);
}

function isBarredFromBlocks(module: Module, opcode: Op): boolean {
  if (opcode >= FIRST_EXTENSION_OPCODE) return false;
  if (opcode >= Op.Function && opcode <= Op.FunctionEnd) return true;
  return isDeclaration(opcode) || sectionFor(module, opcode) !== module.globals;
}
