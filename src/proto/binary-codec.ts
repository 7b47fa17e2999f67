import protobuf from 'protobufjs/minimal.js';
import { InputError } from '../files/input-error.ts';
import { codecOf, LENGTH_DELIMITED, type MessageCodec } from './message-codec.ts';
import type { Messages, SequenceOrigin } from './messages.generated.ts';
import { type Kind, type KindInfo, kindInfos } from './schema.ts';
import type { Entry, Sequence, StepSequence } from './sequence.ts';

const tagOf = (field: number): number => (field << 3) | LENGTH_DELIMITED;
const ENTRY_TAG = tagOf(1);
const ORIGIN_TAG = tagOf(1000);

class Member {
  readonly kind: Kind;
  readonly tag: number;
  private built: MessageCodec | undefined = undefined;

  constructor(private readonly info: KindInfo) {
    this.kind = info.kind;
    this.tag = tagOf(info.number);
  }

  get codec(): MessageCodec {
    this.built ??= codecOf(this.info.type);
    return this.built;
  }
}

const members = kindInfos.map((info) => new Member(info));
const membersByTag = new Map(members.map((member) => [member.tag, member]));
const membersByKind = new Map(members.map((member) => [member.kind, member]));

export function decodeSequence(bytes: Uint8Array): Sequence {
  const reader = protobuf.Reader.create(bytes);
  const entries: Entry[] = [];
  let origin: SequenceOrigin | undefined;
  try {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === ENTRY_TAG) entries.push(decodeEntry(reader));
      else if (tag === ORIGIN_TAG) origin = codecOf('SequenceOrigin').decode(reader, reader.len);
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
  if (origin && entries.length < origin.length)
    throw new InputError(`cut short after ${entries.length} of ${origin.length} entries`);
  return { entries, origin };
}

function decodeEntry(reader: protobuf.Reader): Entry {
  const end = reader.uint32() + reader.pos;
  if (end > reader.len) throw new RangeError('the entry outruns the file');
  let entry: Entry | undefined;
  while (reader.pos < end) {
    const tag = reader.uint32();
    const member = membersByTag.get(tag);
    if (member) entry = { kind: member.kind, message: member.codec.decode<Messages[Kind]>(reader, end) };
    else {
      reader.skipType(tag & 7);
      entry ??= { kind: undefined, label: `number ${tag >>> 3}` };
    }
  }
  if (reader.pos !== end) throw new Error('a field outruns its entry');
  return entry ?? { kind: undefined, label: 'none' };
}

export function encodeSequence({ entries, origin }: StepSequence): Uint8Array {
  const writer = protobuf.Writer.create();
  if (origin) codecOf('SequenceOrigin').encode(origin, writer.uint32(ORIGIN_TAG));
  for (const { kind, message } of entries) {
    const { codec, tag } = membersByKind.get(kind) as Member;
    codec.encode(message, writer.uint32(ENTRY_TAG).fork().uint32(tag));
    writer.ldelim();
  }
  return writer.finish();
}
