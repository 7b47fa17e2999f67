import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { wordsOf } from '../spirv/binary.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { examinerFor, script, subjectShowing } from '../test-support/examining.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { checkSource } from './source-check.ts';

const HLSL = ['--hlsl', '--shader-model', '60'];
const ESSL = ['--vulkan-semantics', '--version', '320', '--es'];
const sum = subjectShowing('%result = OpFAdd %float %x %seven');

/** The real SPIRV-Cross, whose output then goes through this script of sed. */
function cross(edit = '') {
  const path = script(`'${requireTool('spirv-cross')}' "$@" || exit; for out; do :; done; sed -i '${edit}' "$out"`);
  return examinerFor(`spirv-cross:${path}`);
}

test('a seed gets all four back ends', () => {
  const all = examinerFor('spirv-cross').target.configurations({ nextInt: (_, max) => max }, { isThorough: true });
  expect([all.length, all]).toEqual([4, expect.arrayContaining([HLSL, ESSL])]);
  const drawn = Array.from({ length: 12 }, (_, at) =>
    examinerFor('spirv-cross').target.configurations(randomFor(1, at)),
  );
  expect(new Set(drawn.map(({ length }) => length))).toEqual(new Set([3, 4]));
});

test.each([[HLSL], [ESSL]])('%j is compiled again, and its results are compared', async (flags) => {
  expect(await cross().examine(sum, flags)).toMatchObject({ kind: 'pass', compared: true });
  expect(await cross('s/ + 7/ - 7/').examine(sum, flags)).toMatchObject({ kind: 'wrong-result' });
  expect(await cross('s/ + 7/ + _99 + 7/').examine(sum, flags)).toMatchObject({ kind: 'invalid-output' });
});

test.each([
  ['has syntax that glslang lacks', 's/ + 7.0f/ + select(true, 7.0f, 0.0f)/'],
  ['has an output elsewhere', 's/SV_Target1/SV_Target2/'],
])('HLSL that %s is not compared', async (_, edit) => {
  expect(await cross(edit).examine(sum, HLSL)).toMatchObject({ kind: 'pass', compared: false });
});

test('a function of GLSL in HLSL is invalid', async () => {
  expect(await cross('s/ + 7.0f/ + vec2(7, 7).x/').examine(sum, HLSL)).toMatchObject({ kind: 'invalid-output' });
});

test("SPIRV-Cross is not blamed for the sign of glslang's fmod", async () => {
  const subject = subjectShowing('%negative = OpFNegate %float %x\n%result = OpFRem %float %negative %seven');
  expect(await cross().examine(subject, HLSL)).toMatchObject({ kind: 'pass', compared: false });
});

test("SPIRV-Cross is not blamed for glslang's folding of vector comparisons", async () => {
  const subject = subjectShowing(
    '%second = OpCompositeExtract %bool %same 1\n%result = OpSelect %float %second %one %seven',
    {
      decorations: 'OpDecorate %three SpecId 0',
      declarations: `%bool = OpTypeBool
      %bvec2 = OpTypeVector %bool 2
      %int = OpTypeInt 32 1
      %ivec2 = OpTypeVector %int 2
      %two = OpConstant %int 2
      %three = OpSpecConstant %int 3
      %twos = OpConstantComposite %ivec2 %two %two
      %mixed = OpSpecConstantComposite %ivec2 %three %two
      %same = OpSpecConstantOp %bvec2 IEqual %mixed %twos`,
    },
  );
  expect(await cross().examine(subject, HLSL)).toMatchObject({ whyNot: 'glslang is known to misread such HLSL' });
});

test('nothing runs after `discard`, although the seed is SPIR-V 1.6', async () => {
  const body = `%isLeft = OpFOrdLessThan %bool %x %one
    OpSelectionMerge %end None
    OpBranchConditional %isLeft %left %end
    %left = OpLabel
    %call = OpFunctionCall %void %kill
    %lost = OpVectorExtractDynamic %float %coordinates %anything
    OpSelectionMerge %after None
    OpSwitch %anything %after 1 %case
    %case = OpLabel
    OpStore %colour %lost
    OpBranch %after
    %after = OpLabel
    OpBranch %end
    %end = OpLabel
    %result = OpFAdd %float %x %seven`;
  const subject = subjectShowing(body, {
    minor: 6,
    declarations: '%bool = OpTypeBool\n%int = OpTypeInt 32 1\n%anything = OpUndef %int',
    functions: '%kill = OpFunction %void None %action\n%start = OpLabel\nOpKill\nOpFunctionEnd',
  });
  for (const flags of [ESSL, HLSL])
    expect(await cross().examine(subject, flags)).toMatchObject({ kind: 'pass', compared: true });
});

test('what ESSL lacks is a skip', async () => {
  const subject = subjectShowing('%wide = OpConvertFToU %ulong %x\n%result = OpConvertUToF %float %wide', {
    capabilities: 'OpCapability Int64',
    declarations: '%ulong = OpTypeInt 64 0',
  });
  expect(await cross().examine(subject, ESSL)).toMatchObject({ kind: 'skip' });
});

test("a finding's command makes the very module that was judged", async () => {
  const target = cross('s/ + 7/ - 7/');
  const { files } = await target.examine(sum, HLSL);
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'in.spv'), sum.words);
  const { command } = target.reproduction(sum, 'invalid-output', { configuration: HLSL, file: 'in.spv' });
  const { stdout } = spawnSync('sh', ['-c', `(${command}) >&2 && cat output.spv`], { cwd });
  expect(wordsOf(stdout)).toEqual(wordsOf(files()['output.spv']));
});

test('a failure that only the preview shows is believed only by a hasty caller', async () => {
  const refusal = { kind: 'program-failed', status: 2, signal: null, printed: 'ERROR: 0:1: syntax error', ending: '' };
  const again = { language: 'glsl', preview: async () => refusal, run: async () => ({ kind: 'compiled' }) };
  const when = (isHasty) => checkSource(() => undefined, '', again, sum, isHasty);
  expect(await when(false)).toMatchObject({ kind: 'pass' });
  expect(await when(true)).toMatchObject({ kind: 'invalid-output', isPreviewed: true });
});

test.each(['', 'text'])('a second compiler that writes "%s" in place of a module is given up on', async (text) => {
  const output = { name: 'output.spv', isModule: true, bytes: Buffer.from(text) };
  const run = async () => ({ kind: 'compiled', printed: '', output }) as const;
  const outcome = await checkSource(() => undefined, '', { language: 'wgsl', run }, sum, false);
  expect(outcome).toEqual({ kind: 'skip', reason: 'the reader of WGSL wrote no module' });
});
