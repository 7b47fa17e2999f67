import protojson from 'protobufjs/ext/protojson.js';
import { InputError, messageOf } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import type { Fact, FactSequence, Messages, SequenceOrigin } from './messages.generated.ts';
import { messageType } from './plain-messages.ts';
import { infoOf, type Kind, kindInfos } from './schema.ts';
import type { Entry, Sequence, Step, StepSequence } from './sequence.ts';

const kindsByKey = new Map(kindInfos.flatMap((info) => [[info.jsonName, info] as const, [info.kind, info] as const]));

function fromJson<Message>(name: string, json: unknown, where: string): Message {
  const type = messageType(name);
  try {
    return type.toPlain(protojson.fromJson(type.reflection, json)) as Message;
  } catch (error) {
    throw new InputError(`${where}: ${messageOf(error)}`);
  }
}

function toJson(name: string, message: object): unknown {
  const type = messageType(name);
  return protojson.toJson(type.reflection, type.toSparse(message));
}

function isObject(json: unknown): json is Record<string, unknown> {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

/** Keys may be in camel case or snake case. */
export function sequenceFromJson(text: string): Sequence {
  const json = parseJson(text);
  if (!isObject(json))
    throw new InputError('not a sequence of transformations: expected an object with "transformation"');
  const { transformation, origin, ...rest } = json;
  const [stray] = Object.keys(rest);
  if (stray !== undefined) throw new InputError(`not a sequence of transformations: unknown key "${stray}"`);
  const entries = transformation ?? [];
  if (!Array.isArray(entries)) throw new InputError('"transformation" is not an array');
  return {
    entries: entries.map(entryFromJson),
    origin: origin == null ? undefined : fromJson<SequenceOrigin>('SequenceOrigin', origin, 'origin'),
  };
}

/** One entry as the JSON form has it, such as `{ "splitBlock": { ... } }`. */
export function entryFromJson(json: unknown, index = 0): Entry {
  if (!isObject(json)) throw new InputError(`entry ${index} is not an object`);
  const keys = Object.keys(json).filter((key) => json[key] != null);
  if (keys.length > 1) throw new InputError(`entry ${index} has several kinds: ${keys.join(', ')}`);
  const info = kindsByKey.get(keys[0]);
  if (!info) return { kind: undefined, label: keys.length > 0 ? JSON.stringify(keys[0]) : 'none' };
  return {
    kind: info.kind,
    message: fromJson<Messages[Kind]>(info.type, json[keys[0]], `entry ${index} (${info.kind})`),
  };
}

export function messageToJson({ kind, message }: Step): unknown {
  return toJson(infoOf(kind).type, message);
}

export function sequenceToJson({ entries, origin }: StepSequence): string {
  const transformation = entries.map((step) => ({ [infoOf(step.kind).jsonName]: messageToJson(step) }));
  return format({
    origin: origin && toJson('SequenceOrigin', origin),
    transformation: entries.length > 0 ? transformation : undefined,
  });
}

export function factsFromJson(text: string): readonly Fact[] {
  return fromJson<FactSequence>('FactSequence', parseJson(text), 'not a facts file').fact;
}

export function factsToJson(facts: readonly Fact[]): string {
  return format(toJson('FactSequence', { fact: facts }));
}

/** Indented by one space, as spirv-fuzz does it. */
function format(json: unknown): string {
  return `${JSON.stringify(json, null, 1)}\n`;
}
