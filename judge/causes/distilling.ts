// What makes a wrong result small beyond deleting code: fewer invocations, plainer inputs, and values in place of their history.
import type { Case } from '../../case/case.ts';
import { narrowerInputs, plainerInputs } from '../../interpreter/derivation/narrowing.ts';
import { type Cut, isData, type Surgery } from '../../replay/reduce/surgery.ts';
import { hasDecoration } from '../../spirv/decorations.ts';
import { rootOfPointer } from '../../spirv/effects.ts';
import { BuiltIn, Decoration, ExecutionMode, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { caseOfCandidate } from '../candidates.ts';
import { codeOf, isPlumbing, nameOf } from './instruction-names.ts';
import { cutGreedily, edited } from './probing.ts';
import { constantFor, opaqueValue, traceOf, type Values, valuesIn } from './stand-ins.ts';

/** It must say no to a case that is not valid or has no inputs. */
type CaseTest = (candidate: Case) => Promise<boolean>;

const MAX_INVOCATIONS_TRIED = 16;
const MAX_INPUT_TRIES = 24;
/** Past this, the module is not near its end, and a call for each value would cost too much. */
const MAX_VALUES = 80;

const withInputs = (given: Case, inputSet: string): Case => caseOfCandidate(given, given.seed.words, true, [inputSet]);

async function firstThatHolds(candidates: Iterable<() => Case>, holds: CaseTest): Promise<Case | undefined> {
  for (const make of candidates) {
    const candidate = make();
    if (await holds(candidate)) return candidate;
  }
  return undefined;
}

function useOneInvocation(surgery: Surgery): void {
  const { module } = surgery;
  for (const mode of module.executionModes.toArray()) {
    if (mode.operands[1] === ExecutionMode.LocalSize || mode.operands[1] === ExecutionMode.LocalSizeId)
      surgery.rewrite(mode, Op.ExecutionMode, [mode.operands[0], ExecutionMode.LocalSize, 1, 1, 1]);
  }
  for (const note of module.annotations.toArray())
    if (note.opcode === Op.Decorate && `${note.operands.slice(1)}` === `${[Decoration.BuiltIn, BuiltIn.WorkgroupSize]}`)
      surgery.remove(note);
}

function readsBuiltIn(module: Module, { opcode, operands }: Instruction): boolean {
  const root = opcode === Op.Load ? rootOfPointer(module, operands[0]) : undefined;
  return root?.operands[0] === StorageClass.Input && hasDecoration(module, root.id, Decoration.BuiltIn);
}

/** One set of inputs and one invocation, which is told that it is one of those that go wrong. */
export async function narrowed(start: Case, holds: CaseTest): Promise<Case> {
  const { inputSets } = start;
  const single = inputSets.length > 1 ? inputSets.map((inputSet) => () => ({ ...start, inputSets: [inputSet] })) : [];
  const given = (await firstThatHolds(single, holds)) ?? start;
  const module = readModule(given.seed.words);
  const smaller = narrowerInputs(given.inputSets[0]);
  const entries = traceOf(given);
  const invocations = [...new Set(entries.map(({ invocation }) => invocation))];
  if (invocations.length <= 1) return given;
  const asInvocation = (invocation: number): Case => {
    const values = valuesIn(entries.filter((entry) => entry.invocation === invocation));
    const words = edited(module, (surgery) => {
      useOneInvocation(surgery);
      for (const load of codeOf(module).filter((at) => readsBuiltIn(module, at))) {
        const [value] = values.get(load.id) ?? [];
        if (value && invocation !== invocations[0])
          surgery.substitute(load, opaqueValue(surgery, load, load.typeId, constantFor(surgery, load.typeId, value)));
      }
    });
    return caseOfCandidate(given, words as Uint32Array, true, [smaller[0] ?? given.inputSets[0]]);
  };
  const tried = codeOf(module).some((at) => readsBuiltIn(module, at)) ? MAX_INVOCATIONS_TRIED : 1;
  const candidates = [
    ...invocations.slice(0, tried).map((invocation) => () => asInvocation(invocation)),
    ...smaller.map((inputSet) => () => withInputs(given, inputSet)),
  ];
  return (await firstThatHolds(candidates, holds)) ?? given;
}

/** The last results come first, as each that goes takes its history with it. */
function valueCuts(module: Module, values: Values): Cut[] {
  const results = codeOf(module).filter(({ block, id, typeId }) => block && values.has(id) && isData(module, typeId));
  return (results.length > MAX_VALUES ? [] : results).reverse().flatMap((subject) => {
    const { id, typeId, opcode, operands } = subject;
    const isOpaque = opcode === Op.Load && module.definition(operands[0])?.operands[0] === StorageClass.Private;
    const hasHistory =
      !isPlumbing(nameOf(module, subject)) || (!isOpaque && module.opcodeOf(operands[0]) === Op.Variable);
    const cutsTo = (hides: boolean): Cut[] =>
      (values.get(id) ?? []).map((value) => ({
        subject,
        make(surgery) {
          const constant = constantFor(surgery, typeId, value);
          surgery.substitute(subject, hides ? opaqueValue(surgery, subject, typeId, constant) : constant);
        },
      }));
    return [...cutsTo(false), ...(hasHistory ? cutsTo(true) : [])];
  });
}

/** Each result that need not be computed gives way to a value that it had. */
export async function withValuesForResults(given: Case, holds: CaseTest): Promise<Case> {
  const values = valuesIn(traceOf(given));
  const caseOf = (words: Uint32Array): Case => caseOfCandidate(given, words, true);
  const { words } = given.seed;
  const best = await cutGreedily(
    words,
    (module) => valueCuts(module, values),
    (next) => holds(caseOf(next)),
  );
  return best === words ? given : caseOf(best);
}

export async function withPlainerInputs(start: Case, holds: CaseTest): Promise<Case> {
  let best = start;
  for (let tries = 0, at = 0; tries < MAX_INPUT_TRIES; tries++) {
    const plainer = plainerInputs(best.inputSets[0])[at];
    if (plainer === undefined) break;
    const candidate = withInputs(best, plainer);
    if (candidate.inputSets[0] !== best.inputSets[0] && (await holds(candidate))) best = candidate;
    else at++;
  }
  return best;
}
