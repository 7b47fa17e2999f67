import { strict as assert } from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSequence } from '../case/sequence-files.ts';
import { wordsOf } from '../spirv/binary.ts';
import { assembleText, validate } from '../test-support/spirv-tools.ts';
import { measure } from './cpu-time.ts';
import { type Bench, spvmorph } from './setting.ts';

const times = (count: number, text: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => text(at)).join('\n');
const bump = (name: string): string =>
  `%l${name} = OpLoad %int %x\n%s${name} = OpIAdd %int %l${name} %one\nOpStore %x %s${name}`;
const opening = (name: string): string => `%t${name} = OpLoad %int %x\n%c${name} = OpSLessThan %bool %t${name} %one
  OpSelectionMerge %m${name} None\nOpBranchConditional %c${name} %b${name} %m${name}\n%b${name} = OpLabel\n${bump(name)}`;
const closing = (name: string): string => `OpBranch %m${name}\n%m${name} = OpLabel`;
const selections = (count: number, prefix = ''): string =>
  times(count, (at) => `${opening(`${prefix}${at}`)}\n${closing(`${prefix}${at}`)}`);

function shaderOf(body: string, functions = ''): Uint32Array {
  return assembleText(`; Version: 1.3
    OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1\n%pointer = OpTypePointer Private %int
    %one = OpConstant %int 1\n%x = OpVariable %pointer Private %one
    %main = OpFunction %void None %fn\n%entry = OpLabel\n${body}\nOpReturn\nOpFunctionEnd\n${functions}`);
}

/** Shaders of one shape at any size. */
const SHAPES: Readonly<Record<string, (size: number) => Uint32Array>> = {
  'instructions, 100 a function': (size) =>
    shaderOf(
      times(size / 100, (at) => `%call${at} = OpFunctionCall %void %f${at}`),
      times(
        size / 100,
        (at) =>
          `%f${at} = OpFunction %void None %fn\n%e${at} = OpLabel\n${selections(10, `${at}_`)}\nOpReturn\nOpFunctionEnd`,
      ),
    ),
  'functions, each calling the next': (size) =>
    shaderOf(
      '%call = OpFunctionCall %void %f0',
      times(size, (at) => {
        const call = at + 1 < size ? `%call${at} = OpFunctionCall %void %f${at + 1}` : '';
        return `%f${at} = OpFunction %void None %fn\n%e${at} = OpLabel\n${bump(`${at}`)}\n${call}\nOpReturn\nOpFunctionEnd`;
      }),
    ),
  'cases of one switch': (size) =>
    shaderOf(`%t = OpLoad %int %x\nOpSelectionMerge %m None\nOpSwitch %t %m ${times(size, (at) => `${at} %k${at}`)}
      ${times(size, (at) => `%k${at} = OpLabel\n${bump(`${at}`)}\nOpBranch %m`)}\n%m = OpLabel`),
  'instructions in one block': (size) => shaderOf(times(size / 3, (at) => bump(`${at}`))),
  'blocks in one function': (size) => shaderOf(selections(size / 2)),
  'nested selections': (size) =>
    shaderOf(`${times(size, (at) => opening(`${at}`))}\n${times(size, (at) => closing(`${size - 1 - at}`))}`),
};

/** Each shape, its usual size and length, and ten times one of them. */
const PAIRS: readonly (readonly [shape: string, size: number, length: number, grown: 'shader' | 'sequence'])[] = [
  ['instructions, 100 a function', 5000, 2000, 'shader'],
  ['instructions in one block', 5000, 2000, 'shader'],
  ['blocks in one function', 500, 2000, 'shader'],
  ['nested selections', 50, 2000, 'shader'],
  ['functions, each calling the next', 500, 2000, 'shader'],
  ['cases of one switch', 200, 2000, 'shader'],
  ['instructions, 100 a function', 50_000, 2000, 'sequence'],
];

export const growth: Bench = (scratch) =>
  PAIRS.flatMap(([shape, size, length, grown]) =>
    [[size, length], grown === 'shader' ? [10 * size, length] : [size, 10 * length]].map(([shaderSize, aim]) => {
      writeFileSync(join(scratch, 'seed.spv'), SHAPES[shape](shaderSize));
      const run = (...args: string[]) => measure([...spvmorph, ...args], { cwd: scratch, limitSeconds: 120 });
      const fuzzing = run('fuzz', 'seed.spv', '-o', 'a.spv', '--length', `${aim}`, '--seed', '1', '--all-kinds');
      const replaying = run('replay', 'seed.spv', 'a.transformations', '-o', 'b.spv');
      const variant = readFileSync(join(scratch, 'a.spv'));
      assert.deepEqual(
        [fuzzing.status, replaying.status, variant.equals(readFileSync(join(scratch, 'b.spv')))],
        [0, 0, true],
      );
      assert.equal(validate(wordsOf(variant), {}), undefined);
      return {
        shader: `${shaderSize} ${shape}`,
        entries: readSequence(join(scratch, 'a.transformations')).entries.length,
        'fuzz CPU s': fuzzing.seconds,
        'fuzz MB': Math.round(fuzzing.peakMegabytes),
        'replay CPU s': replaying.seconds,
        'replay MB': Math.round(replaying.peakMegabytes),
      };
    }),
  );
