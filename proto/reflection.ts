import protobuf from 'protobufjs/light.js';
import { descriptors } from './messages.generated.ts';

const root = new protobuf.Root();

/**
 * Left to itself, a type compiles its encoder, verifier and converters when it first decodes. That is much of a
 * short replay, which needs none of them. The scope is that of the protobufjs version that package.json pins.
 */
function compileDecoderAlone(type: protobuf.Type): void {
  const types = type.fieldsArray.map(({ resolvedType }) => resolvedType);
  const scope = { Reader: protobuf.Reader, util: protobuf.util, types, C: type.ctor };
  type.decode = protobuf.decoder(type)(scope) as protobuf.Type['decode'];
}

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
  compileDecoderAlone(type.resolveAll() as protobuf.Type);
  return type;
}
