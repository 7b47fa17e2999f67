import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import protobuf from 'protobufjs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { corpusDonors, corpusSamples, dataFolder } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { decodeSequence, encodeSequence } from './binary-codec.ts';
import { factsFromJson, factsToJson, sequenceFromJson, sequenceToJson } from './json-codec.ts';
import { isPortable } from './sequence.ts';

const single = join(dataFolder, 'replay-cases', 'single');
const origin = { formatVersion: 1, seedSha256: 'ab'.repeat(32), length: 2, factsSha256: '', inputsSha256: '' };
const entries = [
  { kind: 'add_type_boolean', message: { freshId: 7 } },
  { kind: 'move_block_down', message: { blockId: 300 } },
];

test.each(readdirSync(single).filter((name) => name.endsWith('_json')))('%s is what we write and read', (name) => {
  const json = readFileSync(join(single, name), 'utf8');
  const binary = readFileSync(join(single, name.replace('_json', '')));
  expect(sequenceToJson(decodeSequence(binary))).toBe(json);
  expect(Buffer.from(encodeSequence(sequenceFromJson(json)))).toEqual(binary);
});

test('snake_case keys mean the same', () => {
  const json = '{"transformation": [{"add_type_boolean": {"fresh_id": 7}}, {"moveBlockDown": {"block_id": "300"}}]}';
  expect(encodeSequence(sequenceFromJson(json))).toEqual(encodeSequence({ entries }));
});

test('an absent sub-message reads as an empty one', () => {
  const [{ message }] = sequenceFromJson('{"transformation": [{"replaceIdWithSynonym": {}}]}').entries;
  expect(message.idUseDescriptor.enclosingInstruction.baseInstructionResultId).toBe(0);
});

test('every cut of a file with an origin is named as one', () => {
  const whole = encodeSequence({ entries, origin });
  expect({ ...decodeSequence(whole).origin }).toEqual(origin);
  for (let length = 1; length < whole.length; length++)
    expect(() => decodeSequence(whole.subarray(0, length))).toThrow(/cut short/);
});

test('entries of an unknown kind, or of none, keep their places', () => {
  const binary = Uint8Array.of(0x0a, 0x03, 0xfa, 0x07, 0x00, 0x0a, 0x00);
  expect(decodeSequence(binary).entries).toEqual([
    { kind: undefined, label: 'number 127' },
    { kind: undefined, label: 'none' },
  ]);
  expect(sequenceFromJson('{"transformation": [{"teleport": {}}]}').entries).toEqual([
    { kind: undefined, label: '"teleport"' },
  ]);
});

test('an unknown key in a message or in facts is an error', () => {
  expect(() => sequenceFromJson('{"transformation": [{"moveBlockDown": {"blockld": 3}}]}')).toThrow(
    /entry 0 .*blockld/,
  );
  expect(() => factsFromJson('{"facts": []}')).toThrow(/facts/);
});

test('facts round-trip', () => {
  const json = readFileSync(join(dataFolder, 'replay-cases', 'seeds', 'bone-blend.facts'), 'utf8');
  const facts = factsFromJson(json);
  expect(facts).toHaveLength(4);
  expect(factsFromJson(factsToJson(facts))).toEqual(facts);
});

test('a step is portable unless its kind or a set field is ours', () => {
  expect(entries.every(isPortable)).toBe(true);
  expect(isPortable({ kind: 'wrap_op_kill', message: {} })).toBe(false);
});

test('null in JSON means unset', () => {
  const json = '{"origin": null, "transformation": [{"splitBlock": null, "moveBlockDown": {"blockId": null}}]}';
  expect(sequenceFromJson(json).entries).toEqual([{ kind: 'move_block_down', message: { blockId: 0 } }]);
});

test('a repeated sub-message merges', () => {
  const member = (message) => encodeSequence({ entries: [{ kind: 'split_block', message }] }).subarray(2);
  const members = Buffer.concat([
    member({ freshId: 9, instructionToSplitBefore: { baseInstructionResultId: 4 } }),
    member({ instructionToSplitBefore: { targetInstructionOpcode: 62 } }),
  ]);
  expect(decodeSequence(Buffer.concat([Uint8Array.of(0x0a, members.length), members])).entries[0].message).toEqual({
    freshId: 9,
    instructionToSplitBefore: { baseInstructionResultId: 4, targetInstructionOpcode: 62, numOpcodesToIgnore: 0 },
  });
});

describe('with the shipped schema', () => {
  const schema = packagePath('proto', 'schema');
  const NAME = 'spvtools.fuzz.protobufs.TransformationSequence';
  const stock = new protobuf.Root().loadSync(join(schema, 'sequence.proto'), { keepCase: true }).lookupType(NAME);
  const steps = corpusSamples()
    .slice(0, 12)
    .flatMap((seed, at) => generate(seed, randomFor(1, at), { allKinds: true, donors: corpusDonors() }).steps);
  const bytes = encodeSequence({ entries: steps, origin: { ...origin, length: steps.length } });

  test('stock protobufjs and protoc decode every entry', () => {
    const kinds = steps.map(({ kind }) => kind);
    expect(stock.decode(bytes).transformation.map((entry) => entry.transformation)).toEqual(kinds);
    const protoc = (verb, input) =>
      execFileSync(requireTool('protoc'), [verb, 'sequence.proto'], { cwd: schema, input });
    const text = protoc(`--decode=${NAME}`, bytes);
    expect([...`${text}`.matchAll(/^transformation \{\n {2}(\w+)/gm)].map(([, kind]) => kind)).toEqual(kinds);
    expect(encodeSequence(decodeSequence(protoc(`--encode=${NAME}`, text)))).toEqual(bytes);
  });

  test.each([3, 0])('a sequence that a stock library trimmed to %d entries is not cut short', (length) => {
    const sequence = stock.decode(bytes);
    sequence.transformation.length = length;
    expect(decodeSequence(stock.encode(sequence).finish()).entries).toHaveLength(length);
  });
});
