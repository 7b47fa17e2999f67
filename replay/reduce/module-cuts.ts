// Cuts to debug information, declarations and operands.

import { interfaceOf } from '../../spirv/call-graph.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { isDebugInstruction } from '../../spirv/effects.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { coreGrammar } from '../../spirv/grammar.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isNonSemantic } from '../../spirv/non-semantic.ts';
import type { Cut } from './surgery.ts';

function instructionsOf(module: Module): Instruction[] {
  const all: Instruction[] = [];
  module.forEachInstruction((instruction) => all.push(instruction));
  return all;
}

const dropping = (subject: Instruction): Cut => ({ subject, make: (surgery) => surgery.delete(subject) });

export function dropDebugInformation(module: Module): Cut[] {
  const all = instructionsOf(module);
  const isDebug = (at: Instruction): boolean => isNonSemantic(module, at) || isDebugInstruction(module, at);
  const lines = all
    .filter((instruction) => instruction.lines)
    .map((subject): Cut => ({ subject, part: 0, make: (surgery) => surgery.setLines(subject, undefined) }));
  const sections = [module.sources, module.names, module.processes].flatMap((section) => section.toArray());
  return [...lines, ...[...sections, ...all.filter(isDebug)].reverse().map(dropping)];
}

/** From the last global to the first, so that what only unused ones use goes with them. */
export function dropUnused(module: Module): Cut[] {
  const declarations = [...module.imports.toArray(), ...module.annotations.toArray(), ...module.globals.toArray()];
  const needs = (user: Instruction): boolean =>
    isRealUse(user) && user.opcode !== Op.EntryPoint && user.opcode !== Op.TypeForwardPointer;
  return declarations
    .filter(({ id }) => id !== 0)
    .reverse()
    .map((subject) => ({
      subject,
      make: (surgery) =>
        module.withType(subject.id).length === 0 && !module.usersOf(subject.id).some(needs) && surgery.delete(subject),
    }));
}

/** Decorations, execution modes, capabilities and extensions. */
export function dropDeclarations(module: Module): Cut[] {
  const sections = [module.annotations, module.executionModes, module.capabilities, module.extensions];
  return sections.flatMap((section) => section.toArray().map(dropping));
}

export function unlistVariables(module: Module): Cut[] {
  return module.entryPoints
    .toArray()
    .flatMap((subject) =>
      interfaceOf(subject).map((part): Cut => ({ subject, part, make: (surgery) => surgery.unlist(subject, part) })),
    );
}

/** Initialisers, memory and image operands, branch weights and loop controls. */
export function dropOptionalOperands(module: Module): Cut[] {
  return instructionsOf(module).flatMap((subject): Cut[] => {
    const { opcode, operands } = subject;
    const specs = coreGrammar.instruction(opcode)?.operands ?? [];
    const optional = opcode === Op.BranchConditional ? 3 : specs.findIndex(({ quantifier }) => quantifier === '?');
    const kept = opcode === Op.LoopMerge ? operands.slice(0, 3).with(2, 0) : operands.slice(0, optional);
    const applies = (optional >= 0 || opcode === Op.LoopMerge) && kept.length < operands.length && opcode !== Op.Source;
    return applies ? [{ subject, make: (surgery) => surgery.setOperands(subject, kept) }] : [];
  });
}
