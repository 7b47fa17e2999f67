import { expect, test, vi } from 'vitest';
import { complaintIn } from '../targets/vulkan/validators.ts';
import { failureOfDriver } from './endings.ts';
import { messageSignature, normalise } from './signature.ts';

test.each([
  ['LLVM ERROR: out of registers', 'LLVM ERROR: out of registers', 0],
  ['', 'SIGABRT in allocate', 1],
])('a driver that dies after printing "%s" has the signature "%s" and %d traces', async (printed, signature, runs) => {
  const trace = vi.fn(async () => '#0  0x00007f00 in allocate () at registers.c:12');
  const failure = await failureOfDriver(
    { kind: 'driver-failed', printed, ending: 'SIGABRT', exceeded: undefined, survived: false, trace },
    {},
  );
  expect(failure).toMatchObject({ kind: 'crash', signature });
  expect(trace).toHaveBeenCalledTimes(runs);
});

test("a complaint of Mesa's parser has one signature, whether or not the driver lives through it", () => {
  const log = 'SPIR-V parsing FAILED:\n    In file ../src/vtn_cfg.c:623\n    Invalid edge from block 12\n';
  const signature = 'SPIR-V parsing FAILED: Invalid edge from block _';
  expect([messageSignature(log), normalise(complaintIn(log) ?? '')]).toEqual([signature, signature]);
});
