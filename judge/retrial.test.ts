import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { bareCaseOf } from '../case/reference.ts';
import { parseTarget } from '../targets/spec.ts';
import { script } from '../test-support/examining.ts';
import { fixture } from '../test-support/fixture.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { Judge } from './judge.ts';
import { retry } from './retrial.ts';

test('a program that goes away cannot be tested, and its secret path is not told', async () => {
  const program = script('exit 0');
  const env = { LICENCE_TOKEN: dirname(program) };
  const judge = new Judge(parseTarget(`cmd:${quote(program)} {in}`, { env }), { validate, signatureRules: [] });
  await judge.control.prepare();
  rmSync(program);
  const given = bareCaseOf({ ...fixture({}).before, name: 'idle' });
  const exhibit = { case: given, words: given.seed.words, configurations: [[]] };
  const { status, detail } = await retry(judge, [exhibit], { kind: 'crash', signature: 'SIGSEGV', generic: true });
  expect([status, detail?.includes(env.LICENCE_TOKEN)]).toEqual(['untestable', false]);
});
