import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { builtInCorpusFolder, listShaders } from '../../corpus/shader.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';
import { entryPointOf } from '../entry-point.ts';
import { Glslang } from './glslang.ts';

const hasLibrary = existsSync(join(dirname(realpathSync(requireTool('glslangValidator'))), '../lib/libglslang.so'));
const call = { timeMs: 60_000 };
const glslang = new Glslang('This test', { timeMs: 60_000, memoryBytes: 2 ** 31 });
afterAll(() => glslang.close());

const both = async (name, text, reading) => {
  const { run, preview } = glslang.recompilation([name, text], reading, call);
  return [await preview(), await run()];
};

const jobOf = (path) => {
  const words = wordsOf(readFileSync(path));
  return { seed: words, words, inputs: [] };
};

const translated = (stage, ...flags) => {
  const path = listShaders(builtInCorpusFolder()).find((each) => entryPointOf(jobOf(each)).stage === stage);
  return spawnSync(requireTool('spirv-cross'), [path, ...flags], { encoding: 'utf8' }).stdout;
};

if (!hasLibrary)
  test('this glslang came without its shared library, so there is no preview', async () => {
    expect(
      (await both('a.frag', '#version 460\nvoid main() {}', { stage: 'frag', vulkanMinor: 1 }))[0],
    ).toBeUndefined();
  });
else
  describe('the library', () => {
    test.each([
      ['comp', { vulkanMinor: 2 }, ['-V', '--version', '460']],
      ['frag', { vulkanMinor: 1 }, ['-V', '--version', '320', '--es']],
      ['vert', { vulkanMinor: 1, isHlsl: true }, ['--hlsl', '--shader-model', '60']],
    ])('writes the module that the program writes: %s %j', async (stage, reading, flags) => {
      const [previewed, written] = await both(`a.${stage}`, translated(stage, ...flags), { stage, ...reading });
      expect(written.output.bytes.length).toBeGreaterThan(200);
      expect(previewed.output.bytes).toEqual(written.output.bytes);
    });

    test('refuses what the program refuses, and only checks GLSL for OpenGL', async () => {
      const source = (body) => `#version 320 es\nvoid main() { ${body} }`;
      expect(await both('a.vert', source('gl_Position = vec4(1);'), { stage: 'vert' })).toMatchObject([
        { kind: 'compiled' },
        { kind: 'compiled' },
      ]);
      for (const seen of await both('a.vert', source('lost = 1;'), { stage: 'vert' }))
        expect(seen.printed).toContain("'lost' : undeclared identifier");
    });

    test('has no answer when it crashes, and then serves again', async () => {
      const sum = (terms) =>
        `#version 460\nlayout(location = 0) out int x;\nvoid main() { x = x${'+x'.repeat(terms)}; }`;
      const preview = (terms) =>
        glslang.recompilation(['a.frag', sum(terms)], { stage: 'frag', vulkanMinor: 1 }, call).preview();
      expect(await preview(200_000)).toBeUndefined();
      expect(await preview(1)).toMatchObject({ kind: 'compiled' });
    });
  });
