import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findTool } from '../process/tools.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { examinerFor, script, subjectShowing } from '../test-support/examining.ts';

const naga = findTool('naga');
const sum = subjectShowing('%result = OpFAdd %float %x %seven');

/** The real naga, whose text then goes through this script of sed. */
const edited = (edit) =>
  examinerFor(
    `naga:${script(`'${naga}' "$@" || exit; for out; do :; done; case $out in *.spv) ;; *) sed -i '${edit}' "$out" ;; esac`)}`,
  );

// Only cargo installs it, which `npm test` does not ask for.
if (!naga)
  test('naga is NOT INSTALLED, so all that is tested is that the target says how to get it', () => {
    expect(() => examinerFor('naga').target).toThrow('`spvmorph doctor` says how to get it');
  });
else
  describe('the real naga', () => {
    test.each([
      ['spv', true],
      ['wgsl', true],
      ['glsl', false],
      ['hlsl', false],
      ['metal', false],
    ])('passes through %s', async (backEnd, compared) => {
      expect(await examinerFor('naga').examine(sum, [backEnd])).toMatchObject({ kind: 'pass', compared });
    });

    test.each([
      ['wgsl', 's/ + 7/ - 7/', 'wrong-result'],
      ['wgsl', 's/ + 7/ + lost + 7/', 'invalid-output'],
      ['glsl', 's/ + 7/ + lost + 7/', 'invalid-output'],
    ])('%s that is spoilt by %s is %s', async (backEnd, edit, kind) => {
      expect(await edited(edit).examine(sum, [backEnd])).toMatchObject({ kind });
    });

    test('what it does not read is a skip', async () => {
      const subject = subjectShowing('%result = OpFAdd %float %x %rounded', {
        declarations: '%rounded = OpSpecConstantOp %float QuantizeToF16 %seven',
      });
      expect(await examinerFor('naga').examine(subject, ['spv'])).toMatchObject({ kind: 'skip' });
    });

    test("a finding's command runs", () => {
      const cwd = scratchFolder();
      writeFileSync(join(cwd, 'reduced.spv'), sum.words);
      const how = { configuration: ['wgsl'], file: 'reduced.spv', isPortable: false };
      const { command } = examinerFor('naga').reproduction(sum, 'wrong-result', how);
      expect(spawnSync('sh', ['-ec', command], { cwd, encoding: 'utf8' }).stdout).toContain('@fragment');
    });
  });
