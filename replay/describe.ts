import type { Seed } from '../case/seed.ts';
import { messageToJson } from '../proto/json-codec.ts';
import type { Entry, Step } from '../proto/sequence.ts';
import { coreGrammar, opcodeName } from '../spirv/grammar.ts';
import { namesAcross } from '../spirv/text/diff.ts';
import { spellEnumerants } from '../spirv/text/disassemble.ts';
import { FriendlyNames } from '../spirv/text/friendly-names.ts';
import { replay } from './replayer.ts';

const LONGEST_LIST = 12;
const ID_FIELD = /(^id|Ids?(\d|[A-Z]|$)|Block$|^vector\d$|^vectorOperand|^object$)/;
const OPCODE_FIELD = /^(opcode|comparison|operation)$/;
/** The grammar's name for what each of these fields holds. */
const ENUM_FIELDS: Readonly<Record<string, string>> = {
  decoration: 'Decoration',
  functionControl: 'FunctionControl',
  loopControl: 'LoopControl',
  memoryOperandsMask: 'MemoryAccess',
  selectionControl: 'SelectionControl',
  storageClass: 'StorageClass',
  variableStorageClass: 'StorageClass',
};
/** spirv-fuzz stores SPIRV-Tools' operand types, of which those from 1 to this are ids. */
const LAST_ID_OPERAND_TYPE = 5;

type Fields = Record<string, unknown>;

/** One line an entry: its position, its kind and the fields that are set. Ids go by number. */
export function describeSteps(entries: readonly Entry[]): string {
  return entryLines(entries, new FriendlyNames()).join('\n');
}

/** The same, with ids named as in the variant's disassembly and in any diff that leads to the variant. */
export function describeStepsOn(seed: Seed, steps: readonly Step[]): string {
  return entryLines(steps, namesAcross(seed.words, replay(seed, steps).words)).join('\n');
}

export function entryLines(
  entries: readonly Entry[],
  names: FriendlyNames,
  remarkOn?: (index: number) => string | undefined,
): string[] {
  const width = String(Math.max(0, entries.length - 1)).length;
  return entries.map((entry, index) => {
    const text =
      entry.kind === undefined ? `unknown kind (${entry.label})` : `${entry.kind}  ${describeStep(entry, names)}`;
    const remark = remarkOn?.(index);
    return `${String(index).padStart(width)}  ${text}${remark ? `  [${remark}]` : ''}`;
  });
}

/** A field as the schema spells it. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function describeStep(step: Step, names: FriendlyNames): string {
  // JSON leaves out zeros, but a mask of `None` may be the whole point of a step.
  const enumerants = Object.entries(step.message).filter(([name]) => Object.hasOwn(ENUM_FIELDS, name));
  const fields = { ...(messageToJson(step) as Fields), ...Object.fromEntries(enumerants) };

  const id = (value: unknown): string => `%${names.of(Number(value ?? 0))}`;

  const describeNumber = (name: string, value: number): string => {
    if (OPCODE_FIELD.test(name)) return opcodeName(value);
    if (Object.hasOwn(ENUM_FIELDS, name))
      return spellEnumerants(coreGrammar.kind(ENUM_FIELDS[name]), value) ?? String(value);
    // A shuffle's components are positions.
    return ID_FIELD.test(name) || (name === 'component' && step.kind === 'composite_construct')
      ? id(value)
      : String(value);
  };

  const describeValue = (name: string, value: unknown): string => {
    if (Array.isArray(value)) {
      if (name === 'instruction') return `[${value.length} instructions]`;
      const shown = value.slice(0, LONGEST_LIST).map((item) => describeValue(name, item));
      return `[${shown.join(', ')}${value.length > LONGEST_LIST ? `, and ${value.length - LONGEST_LIST} more` : ''}]`;
    }
    if (typeof value === 'number') return describeNumber(name, value);
    if (typeof value === 'string') return /^[\w.-]+$/.test(value) ? value : JSON.stringify(value);
    return typeof value === 'object' && value !== null ? describeMessage(name, value as Fields) : String(value);
  };

  const describeMessage = (name: string, message: Fields): string => {
    if ('targetInstructionOpcode' in message) {
      const place = message.numOpcodesToIgnore ? `#${Number(message.numOpcodesToIgnore) + 1}` : '';
      return `${opcodeName(Number(message.targetInstructionOpcode))}${place}@${id(message.baseInstructionResultId)}`;
    }
    if ('idOfInterest' in message) {
      const user = describeValue('', message.enclosingInstruction ?? {});
      return `(${id(message.idOfInterest)} as operand ${message.inOperandIndex ?? 0} of ${user})`;
    }
    if (Array.isArray(message.operandData))
      return message.operandData.map(Number(message.operandType) <= LAST_ID_OPERAND_TYPE ? id : String).join(' ');
    if (!('first' in message || 'second' in message)) return `{${describeFields(message)}}`;
    return [message.first ?? 0, message.second ?? 0].map(name === 'branchWeights' ? String : id).join(':');
  };

  const describeFields = (message: Fields): string =>
    Object.entries(message)
      .map(([name, value]) => `${snakeCase(name)}=${describeValue(name, value)}`)
      .join(' ');

  return describeFields(fields);
}
