import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataFolder } from '../../test-support/samples.ts';
import { decodeSequence, encodeSequence } from './binary-codec.ts';
import { factsFromJson, factsToJson, sequenceFromJson, sequenceToJson } from './json-codec.ts';
import { isPortable } from './sequence.ts';

const single = join(dataFolder, 'replay-cases', 'single');
const origin = { formatVersion: 1, seedSha256: 'ab'.repeat(32), length: 2 };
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
