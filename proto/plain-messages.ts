// Kinds take a message as a plain object that has all its fields. protobufjs leaves out those that were not on the wire.
import protobuf from 'protobufjs/light.js';
import { reflectionOf } from './reflection.ts';
import { FIRST_OWN_NUMBER } from './schema.ts';

type Fields = Record<string, unknown>;

/** One message type, as protobufjs codes it and as kinds see it. */
class MessageType {
  readonly reflection: protobuf.Type;
  /** The plain form of a message that protobufjs has read. */
  readonly toPlain: (read: object) => unknown;
  /** What each field reads as when absent. A sub-message of spirv-fuzz's reads as an empty one, as it does in C++. */
  private readonly empty: Fields = {};
  private readonly parts = new Map<string, MessageType>();
  /** The parts that are not lists. */
  private readonly singles: { readonly name: string; readonly part: MessageType }[] = [];

  constructor(name: string) {
    this.reflection = reflectionOf(name);
    for (const field of this.reflection.fieldsArray.toSorted((a, b) => a.id - b.id)) {
      const part = field.resolvedType instanceof protobuf.Type ? messageType(field.type) : undefined;
      const isOptional = field.id >= FIRST_OWN_NUMBER || field.partOf !== null;
      if (part) this.parts.set(field.name, part);
      if (part && !field.repeated) this.singles.push({ name: field.name, part });
      this.empty[field.name] = field.repeated ? [] : !part ? field.typeDefault : isOptional ? undefined : part.empty;
    }
    this.toPlain = this.converter();
  }

  /** Generated as protobufjs generates its decoders: a loop over the fields takes longer than the decoding. */
  private converter(): (read: object) => unknown {
    const fields = Object.keys(this.empty).map((name) => {
      const [read, part] = [`read.${name}`, `parts.${name}`];
      if (!this.parts.has(name)) return `${name}: ${read} ?? empty.${name}`;
      if (Array.isArray(this.empty[name])) return `${name}: ${read}?.map(${part}.toPlain) ?? empty.${name}`;
      return `${name}: ${read} ? ${part}.toPlain(${read}) : empty.${name}`;
    });
    const scope = { empty: this.empty, parts: Object.fromEntries(this.parts) };
    return protobuf.util.codegen(['read'])(`return { ${fields.join(', ')} }`)(scope) as (read: object) => unknown;
  }

  /** The message without the sub-messages that `toPlain` filled in, which must not be written back. */
  toSparse(message: object): object {
    let sparse = message as Fields;
    for (const { name, part } of this.singles) {
      const value = sparse[name];
      if (value === undefined) continue;
      const kept = value === part.empty ? undefined : part.toSparse(value as object);
      if (kept !== value) sparse = { ...sparse, [name]: kept };
    }
    return sparse;
  }
}

const types = new Map<string, MessageType>();

/** Each is built on first use, which keeps start-up short. */
export function messageType(name: string): MessageType {
  const type = types.get(name) ?? new MessageType(name);
  types.set(name, type);
  return type;
}
