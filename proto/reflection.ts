import protobuf from 'protobufjs/light.js';
import { descriptors } from './messages.generated.ts';

const root = new protobuf.Root();

/** The protobufjs reflection of a message, built on first use. */
export function reflectionOf(name: string): protobuf.Type {
  const known = root.get(name);
  if (known) return known as protobuf.Type;
  const type = protobuf.Type.fromJSON(name, JSON.parse(descriptors[name]));
  root.add(type);
  for (const field of type.fieldsArray) {
    if (Object.hasOwn(descriptors, field.type)) reflectionOf(field.type);
    field.resolve();
  }
  return type;
}
