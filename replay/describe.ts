import { messageToJson } from '../proto/json-codec.ts';
import type { Entry } from '../proto/sequence.ts';
import { opcodeName } from '../spirv/grammar.ts';

const LONGEST_LIST = 12;
const ID_FIELD = /(^id|Ids?\d?$|Block$|^vector\d$|^vectorOperand|^object$)/;

type Fields = Record<string, unknown>;

/** One line an entry: its position, its kind and the fields that are set. */
export function describeSteps(entries: readonly Entry[], remarkOn?: (index: number) => string | undefined): string {
  const width = String(Math.max(0, entries.length - 1)).length;
  const lines = entries.map((entry, index) => {
    const text =
      entry.kind === undefined
        ? `unknown kind (${entry.label})`
        : `${entry.kind}  ${describeFields(messageToJson(entry) as Fields)}`;
    const remark = remarkOn?.(index);
    return `${String(index).padStart(width)}  ${text}${remark ? `  [${remark}]` : ''}`;
  });
  return lines.join('\n');
}

/** A field as the schema spells it. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function describeFields(fields: Fields): string {
  return Object.entries(fields)
    .map(([name, value]) => `${snakeCase(name)}=${describeValue(name, value)}`)
    .join(' ');
}

function describeValue(name: string, value: unknown): string {
  if (Array.isArray(value)) {
    if (name === 'instruction') return `[${value.length} instructions]`;
    const shown = value.slice(0, LONGEST_LIST).map((item) => describeValue(name, item));
    return `[${shown.join(', ')}${value.length > LONGEST_LIST ? `, and ${value.length - LONGEST_LIST} more` : ''}]`;
  }
  if (typeof value === 'number')
    return name === 'opcode' ? opcodeName(value) : ID_FIELD.test(name) ? `%${value}` : String(value);
  return typeof value === 'object' && value !== null ? describeMessage(value as Fields) : String(value);
}

function describeMessage(fields: Fields): string {
  if ('targetInstructionOpcode' in fields) {
    const place = fields.numOpcodesToIgnore ? `#${Number(fields.numOpcodesToIgnore) + 1}` : '';
    return `${opcodeName(Number(fields.targetInstructionOpcode))}${place}@%${fields.baseInstructionResultId ?? 0}`;
  }
  if ('idOfInterest' in fields) {
    const user = describeMessage((fields.enclosingInstruction ?? {}) as Fields);
    return `(%${fields.idOfInterest} as operand ${fields.inOperandIndex ?? 0} of ${user})`;
  }
  return 'first' in fields || 'second' in fields
    ? `${fields.first ?? 0}:${fields.second ?? 0}`
    : `{${describeFields(fields)}}`;
}
