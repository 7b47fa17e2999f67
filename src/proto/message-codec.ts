// One table-driven codec serves every message. protobufjs would generate code for each, which the JIT must then
// warm up one by one, and would give each combination of present fields an object shape of its own.
import type { Reader, Writer } from 'protobufjs/minimal.js';
import protobuf from 'protobufjs/minimal.js';
import { type FieldRow, type Layout, layouts } from './messages.generated.ts';

const VARINT = 0;
export const LENGTH_DELIMITED = 2;
const NO_ITEMS: readonly never[] = [];

enum Form {
  Uint32,
  Int32,
  Bool,
  String,
  Message,
  Uint32List,
  MessageList,
}

const SINGLE_FORMS: Readonly<Record<string, Form>> = {
  uint32: Form.Uint32,
  enum: Form.Int32,
  bool: Form.Bool,
  string: Form.String,
};

class Field {
  readonly name: string;
  readonly form: Form;
  readonly tag: number;
  readonly codec: MessageCodec | undefined;
  /** What it reads as when absent, and is not written as. */
  readonly absent: unknown;
  readonly valueNames: FieldRow['valueNames'];

  constructor(
    { name, number, type, repeated, optional, valueNames }: FieldRow,
    readonly position: number,
  ) {
    this.name = name;
    this.valueNames = valueNames;
    this.codec = Object.hasOwn(layouts, type) ? codecOf(type) : undefined;
    if (this.codec) this.form = repeated ? Form.MessageList : Form.Message;
    else this.form = repeated ? Form.Uint32List : SINGLE_FORMS[type];
    this.tag = (number << 3) | (this.form < Form.String ? VARINT : LENGTH_DELIMITED);
    if (repeated) this.absent = NO_ITEMS;
    else if (this.codec) this.absent = optional ? undefined : this.codec.empty;
    else this.absent = this.form === Form.Bool ? false : this.form === Form.String ? '' : 0;
  }
}

/** Reads and writes one message type. An absent sub-message reads as an empty one, as it does in C++. */
export class MessageCodec {
  readonly empty: object;
  /** In number order. */
  private readonly fields: readonly Field[];
  private readonly byNumber: Map<number, Field>;
  private readonly defaults: readonly unknown[];
  private readonly build: Layout['build'];
  private readonly valuesOf: Layout['valuesOf'];

  constructor(name: string) {
    const { rows, build, valuesOf } = layouts[name]();
    this.fields = rows.map((row, position) => new Field(row, position));
    this.byNumber = new Map(this.fields.map((field) => [field.tag >>> 3, field]));
    this.defaults = this.fields.map(({ absent }) => absent);
    this.build = build;
    this.valuesOf = valuesOf;
    this.empty = build(this.defaults);
  }

  /** Reads a length and then the message. Throws `RangeError` if that reaches past `limit`. */
  decode<Message>(reader: Reader, limit: number): Message {
    const end = reader.uint32() + reader.pos;
    if (end > limit) throw new RangeError('a message outruns what holds it');
    const values = this.defaults.slice();
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = this.byNumber.get(tag >>> 3);
      if (field?.tag === tag) values[field.position] = read(field, reader, end, values[field.position]);
      else if (field?.form === Form.Uint32List && (tag & 7) === VARINT) {
        values[field.position] = withItem(values[field.position], reader.uint32());
      } else reader.skipType(tag & 7);
    }
    if (reader.pos !== end) throw new Error('a field outruns its message');
    return this.build(values) as Message;
  }

  /** Writes a length and then the message, as protoc's code would. */
  encode(message: object, writer: Writer): void {
    const values = this.valuesOf(message as Record<string, unknown>);
    writer.fork();
    for (let at = 0; at < this.fields.length; at++) {
      const field = this.fields[at];
      const value = values[at];
      if (value !== field.absent && value !== undefined && value !== null) write(field, value, writer);
    }
    writer.ldelim();
  }

  /** Canonical protobuf JSON, which leaves out what is zero, false or empty. */
  toJson(message: object): object {
    const values = this.valuesOf(message as Record<string, unknown>);
    const json: Record<string, unknown> = {};
    for (let at = 0; at < this.fields.length; at++) {
      const { name, form, codec, valueNames } = this.fields[at];
      const value = values[at];
      if (!value || (Array.isArray(value) && value.length === 0)) continue;
      if (form === Form.MessageList) json[name] = (value as object[]).map((item) => codec?.toJson(item));
      else json[name] = codec?.toJson(value) ?? valueNames?.[value as number] ?? value;
    }
    return json;
  }

  /** The message as decoding gives it: absent fields read as their defaults. */
  normalise<Message>(message: object): Message {
    const writer = protobuf.Writer.create();
    this.encode(message, writer);
    const reader = protobuf.Reader.create(writer.finish());
    return this.decode(reader, reader.len);
  }
}

function withItem(list: unknown, item: unknown): unknown[] {
  if (list === NO_ITEMS) return [item];
  (list as unknown[]).push(item);
  return list as unknown[];
}

function read({ form, codec }: Field, reader: Reader, limit: number, soFar: unknown): unknown {
  switch (form) {
    case Form.Uint32:
      return reader.uint32();
    case Form.Int32:
      return reader.int32();
    case Form.Bool:
      return reader.bool();
    case Form.String:
      return reader.string();
    case Form.Message:
      return codec?.decode(reader, limit);
    case Form.MessageList:
      return withItem(soFar, codec?.decode(reader, limit));
    case Form.Uint32List: {
      const numbers = soFar === NO_ITEMS ? [] : (soFar as number[]);
      const end = reader.uint32() + reader.pos;
      while (reader.pos < end) numbers.push(reader.uint32());
      if (reader.pos !== end) throw new Error('a number outruns its list');
      return numbers;
    }
  }
}

function write({ form, tag, codec }: Field, value: unknown, writer: Writer): void {
  switch (form) {
    case Form.Uint32:
    case Form.Bool:
      writer.uint32(tag).uint32(Number(value));
      break;
    case Form.Int32:
      writer.uint32(tag).int32(value as number);
      break;
    case Form.String:
      writer.uint32(tag).string(value as string);
      break;
    case Form.Message:
      codec?.encode(value as object, writer.uint32(tag));
      break;
    case Form.MessageList:
      for (const item of value as object[]) codec?.encode(item, writer.uint32(tag));
      break;
    case Form.Uint32List:
      if ((value as number[]).length > 0) writer.uint32(tag).uint32s(value as number[]);
  }
}

const codecs = new Map<string, MessageCodec>();

/** Each is built on first use, which keeps start-up short. */
export function codecOf(name: string): MessageCodec {
  let codec = codecs.get(name);
  if (!codec) {
    codec = new MessageCodec(name);
    codecs.set(name, codec);
  }
  return codec;
}
