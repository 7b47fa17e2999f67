import protobuf from 'protobufjs/light.js';
import { descriptors } from './messages.generated.ts';
import { FIRST_OWN_NUMBER } from './schema.ts';

const root = new protobuf.Root();

/** The reflection of a message. Each is built on first use, which keeps start-up short. */
function messageType(name: string): protobuf.Type {
  const known = root.get(name);
  if (known) return known as protobuf.Type;
  const type = protobuf.Type.fromJSON(name, JSON.parse(descriptors[name]));
  root.add(type);
  for (const field of type.fieldsArray) {
    if (Object.hasOwn(descriptors, field.type)) messageType(field.type);
    field.resolve();
  }
  return type;
}

type Fields = Record<string, unknown>;

/** Reads and writes one message type. An absent sub-message reads as an empty one, as it does in C++. */
export class MessageCodec {
  readonly type: protobuf.Type;
  private readonly parts: readonly { name: string; repeated: boolean; optional: boolean; codec: MessageCodec }[];

  constructor(name: string) {
    this.type = messageType(name);
    this.parts = this.type.fieldsArray
      .filter(({ resolvedType }) => resolvedType instanceof protobuf.Type)
      .map(({ name, repeated, partOf, id, type }) => ({
        name,
        repeated,
        optional: partOf !== null || id >= FIRST_OWN_NUMBER,
        codec: codecOf(type),
      }))
      .filter(({ repeated, optional, codec }) => !(repeated || optional) || codec.parts.length > 0);
  }

  decode<Message>(reader: protobuf.Reader | Uint8Array, length?: number): Message {
    return this.complete(this.type.decode(reader, length)) as Message;
  }

  /** The message as decoding gives it: absent fields read as their defaults. */
  normalise<Message>(message: object): Message {
    return this.decode(this.type.encode(message).finish());
  }

  private complete(message: object): object {
    const fields = message as Fields;
    for (const { name, repeated, optional, codec } of this.parts) {
      const part = fields[name];
      if (repeated) for (const item of part as object[]) codec.complete(item);
      else if (part) codec.complete(part);
      else if (!optional) fields[name] = codec.complete(codec.type.create());
    }
    return message;
  }
}

const codecs = new Map<string, MessageCodec>();

export function codecOf(name: string): MessageCodec {
  let codec = codecs.get(name);
  if (!codec) {
    codec = new MessageCodec(name);
    codecs.set(name, codec);
  }
  return codec;
}
