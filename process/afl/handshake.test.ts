import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { Channel, ServerEnded, shakeHands } from './handshake.ts';

/** Debian 12's AFL++ greets in the old way only, so these servers are scripts of words. */
function serverSaying(...words) {
  const [orders, answers] = [0, 1].map(() => Object.assign(new PassThrough(), { unref() {} }));
  answers.end(new Uint8Array(Uint32Array.from(words).buffer));
  return { channel: new Channel(orders, answers), heard: () => orders.read()?.readUInt32LE() };
}

const VERSION_1 = 0x41464c01;

test.each([
  ['no options', [0], 65_536, undefined],
  ['the old options', [0xc0000001 + 2 * 999], 1000, undefined],
  ['version 1', [VERSION_1, 1, 70_000, VERSION_1], 70_000, 0xbeb9b3fe],
  ['version 1 and a dictionary', [VERSION_1, 0x801, 64, 8, 1, 2, VERSION_1], 64, 0xbeb9b3fe],
])('a server that greets with %s', async (_, words, mapBytes, reply) => {
  const { channel, heard } = serverSaying(...words);
  expect(await shakeHands(channel)).toBe(mapBytes);
  expect(heard()).toBe(reply);
});

test.each([
  ['nothing', []],
  ['an old error', [0xf800018f]],
  ['a new error', [0xeffe0008]],
  ['a later version', [VERSION_1 + 1]],
  ['half a greeting', [VERSION_1, 1]],
])('a server that says %s is not used', (_, words) =>
  expect(shakeHands(serverSaying(...words).channel)).rejects.toThrow(ServerEnded),
);
