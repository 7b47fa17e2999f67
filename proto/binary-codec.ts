// protobufjs codes every message. The sequence is walked a field at a time, so that a complaint can say where it broke.
import protobuf from 'protobufjs/light.js';
import { InputError } from '../files/input-error.ts';
import type { Messages, SequenceOrigin } from './messages.generated.ts';
import { messageType } from './plain-messages.ts';
import { infoOf, type Kind, kindInfos } from './schema.ts';
import type { Entry, Sequence, Step, StepSequence } from './sequence.ts';

const LENGTH_DELIMITED = 2;
const tagOf = (field: number): number => (field << 3) | LENGTH_DELIMITED;
const ENTRY_TAG = tagOf(1);
const ORIGIN_TAG = tagOf(1000);

const kindsByTag = new Map(kindInfos.map((info) => [tagOf(info.number), info]));

/** A step that knows where it was read from. A replay writes most steps back as they came, which then costs nothing. */
class ReadStep implements Step {
  readonly #file: Uint8Array;
  readonly #start: number;
  readonly #end: number;

  constructor(
    readonly kind: Kind,
    readonly message: Messages[Kind],
    reader: protobuf.Reader,
    start: number,
  ) {
    this.#file = reader.buf;
    this.#start = start;
    this.#end = reader.pos;
  }

  get wireForm(): Uint8Array {
    return this.#file.subarray(this.#start, this.#end);
  }
}

/** protobuf reads several occurrences of a sub-message as their concatenation. */
function decodeMessage<Message>(name: string, occurrences: readonly Uint8Array[]): Message {
  const type = messageType(name);
  return type.toPlain(type.reflection.decode(Buffer.concat(occurrences))) as Message;
}

/** The usual entry, which has one field. Only the kinds that a file uses are ever compiled by protobufjs. */
function decodeSingleField(reader: protobuf.Reader, end: number): Step | undefined {
  const start = reader.pos;
  const info = start < end ? kindsByTag.get(reader.uint32()) : undefined;
  if (info && reader.uint32() + reader.pos === end) {
    const { reflection, toPlain } = messageType(info.type);
    return new ReadStep(
      info.kind,
      toPlain(reflection.decode(reader, end - reader.pos)) as Messages[Kind],
      reader,
      start,
    );
  }
  reader.pos = start;
  return undefined;
}

/** Of the members of the oneof the last counts. */
function decodeFields(reader: protobuf.Reader, end: number): Entry {
  let member = 0;
  let unknown = 0;
  let occurrences: Uint8Array[] = [];
  while (reader.pos < end) {
    const tag = reader.uint32();
    if (kindsByTag.has(tag)) {
      if (tag !== member) occurrences = [];
      occurrences.push(reader.bytes());
      member = tag;
    } else {
      reader.skipType(tag & 7);
      unknown = tag >>> 3;
    }
  }
  if (reader.pos !== end) throw new Error('a field outruns its entry');
  const info = kindsByTag.get(member);
  if (!info) return { kind: undefined, label: unknown ? `number ${unknown}` : 'none' };
  return { kind: info.kind, message: decodeMessage<Messages[Kind]>(info.type, occurrences) };
}

function decodeEntry(reader: protobuf.Reader): Entry {
  const end = reader.uint32() + reader.pos;
  if (end > reader.len) throw new RangeError('the entry outruns the file');
  return decodeSingleField(reader, end) ?? decodeFields(reader, end);
}

export function decodeSequence(bytes: Uint8Array): Sequence {
  // A copy, as steps keep views of it.
  const reader = protobuf.Reader.create(new Uint8Array(bytes));
  const entries: Entry[] = [];
  const records: Uint8Array[] = [];
  let origin: SequenceOrigin | undefined;
  let startsWithOrigin = false;
  try {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === ENTRY_TAG) entries.push(decodeEntry(reader));
      else if (tag === ORIGIN_TAG) {
        records.push(reader.bytes());
        origin = decodeMessage('SequenceOrigin', records);
        startsWithOrigin ||= entries.length === 0;
      }
      // Later versions may add fields from 1001; any other tag means that this is another kind of file.
      else if (tag > ORIGIN_TAG && (tag & 7) === LENGTH_DELIMITED && origin) reader.skipType(LENGTH_DELIMITED);
      else throw new Error('unexpected field');
    }
  } catch (error) {
    const isCut =
      error instanceof RangeError &&
      (origin !== undefined || bytes[0] === ENTRY_TAG || bytes[0] === ((ORIGIN_TAG & 0x7f) | 0x80));
    if (isCut) throw new InputError(`cut short after ${entries.length}${origin ? ` of ${origin.length}` : ''} entries`);
    throw new InputError(
      entries.length > 0 ? `damaged after ${entries.length} entries` : 'not a sequence of transformations',
    );
  }
  // A stock library writes the origin in one piece after the entries, and its user may have deleted some of them.
  const isAsWeWroteIt = startsWithOrigin && (entries.length > 0 || records.length > 1 || !origin?.seedSha256);
  if (origin && isAsWeWroteIt && entries.length < origin.length)
    throw new InputError(`cut short after ${entries.length} of ${origin.length} entries`);
  return { entries, origin };
}

function encodeMessage(name: string, message: object, writer: protobuf.Writer): void {
  const type = messageType(name);
  type.reflection.encode(type.toSparse(message), writer.fork()).ldelim();
}

export function encodeSequence({ entries, origin }: StepSequence): Uint8Array {
  const writer = protobuf.Writer.create();
  if (origin) {
    // In two pieces, which tells a file that was cut before its first entry from one that a stock library emptied.
    const { length, ...rest } = origin;
    for (const piece of [{ length }, rest]) encodeMessage('SequenceOrigin', piece, writer.uint32(ORIGIN_TAG));
  }
  for (const step of entries) {
    writer.uint32(ENTRY_TAG);
    if (step instanceof ReadStep) writer.bytes(step.wireForm);
    else {
      const { type, number } = infoOf(step.kind);
      encodeMessage(type, step.message, writer.fork().uint32(tagOf(number)));
      writer.ldelim();
    }
  }
  return writer.finish();
}
