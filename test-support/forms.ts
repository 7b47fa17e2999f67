// Runs every form of a detour or rewrite on extreme values, and wants the very same bits.
import { expect } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { interpret } from '../interpreter/execute.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import { useDescriptorOf } from '../transformations/engine/descriptors.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { fixture } from './fixture.ts';
import { validate } from './spirv-tools.ts';

const ROUNDS = 3 * Number(process.env.LAW_ROUNDS ?? 1);
const IDS_PER_STEP = 150;
const FIRST_SUBJECT = 100;

const SCALARS = {
  int: ['0', '-1', '-2147483648', '2147483647', '-123456789', '5'],
  uint: ['0', '0x80000000', '0xffffffff', '0x7c0083ff', '3'],
  short: ['-32768', '321'],
  ulong: ['0x8000000000000001', '0xfedcba9876543210'],
  float: ['-0.0', '0x1p-140', '0x1p+128', '-2.75', '0x1.fffffep+127', '0.1', '1e9'],
};
/** The types of the parts of each composite. */
const COMPOSITES = {
  int2: ['OpTypeVector %int 2', 'int', 'int'],
  uint3: ['OpTypeVector %uint 3', 'uint', 'uint', 'uint'],
  float2: ['OpTypeVector %float 2', 'float', 'float'],
  float4: ['OpTypeVector %float 4', 'float', 'float', 'float', 'float'],
  bool2: ['OpTypeVector %bool 2', 'bool', 'bool'],
  matrix: ['OpTypeMatrix %float2 3', 'float2', 'float2', 'float2'],
  record: ['OpTypeStruct %int2 %float', 'int2', 'float'],
};
const TO_WORD = { int: 'OpBitcast', float: 'OpBitcast', uint: 'OpCopyObject', short: 'OpSConvert' };

const valuesOf = (type) => SCALARS[type] ?? ['a', 'b'];
const constantName = (type, at) => `%${type}_c${at % valuesOf(type).length}`;
const ALL_TYPES = [...Object.keys(SCALARS), 'bool', ...Object.keys(COMPOSITES)];

const GLOBALS = [
  '%short = OpTypeInt 16 1\n%ulong = OpTypeInt 64 0\n%uint2 = OpTypeVector %uint 2',
  '%bool_c0 = OpConstantTrue %bool\n%bool_c1 = OpConstantFalse %bool',
  ...Object.entries(SCALARS).flatMap(([type, values]) =>
    values.map((value, at) => `${constantName(type, at)} = OpConstant %${type} ${value}`),
  ),
  ...Object.entries(COMPOSITES).flatMap(([type, [declaration, ...parts]]) => [
    `%${type} = ${declaration}`,
    ...[0, 1].map(
      (at) =>
        `${constantName(type, at)} = OpConstantComposite %${type} ${parts
          .map((part, place) => constantName(part, 3 * at + place))
          .join(' ')}`,
    ),
  ]),
].join('\n');

/** A shader that writes out every bit of each instruction's result. The instructions get ids from FIRST_SUBJECT on. */
function shaderWith(instructions) {
  const lines = [];
  let count = 0;
  const write = (id, type) => {
    const name = `%w${lines.length}`;
    if (type === 'ulong') {
      lines.push(`${name} = OpBitcast %uint2 ${id}`);
      write(name, 'uint2');
    } else if (type in COMPOSITES || type === 'uint2') {
      for (const [at, part] of (COMPOSITES[type]?.slice(1) ?? ['uint', 'uint']).entries()) {
        lines.push(`${name}_${at} = OpCompositeExtract %${part} ${id} ${at}`);
        write(`${name}_${at}`, part);
      }
    } else {
      lines.push(
        type === 'bool' ? `${name} = OpSelect %uint ${id} %uint_1 %uint_0` : `${name} = ${TO_WORD[type]} %uint ${id}`,
        `${name}_at = OpAccessChain %word_ptr %buffer %int_0 %index${count++}`,
        `OpStore ${name}_at ${name}`,
      );
    }
  };
  for (const [at, instruction] of instructions.entries()) {
    lines.push(`%${FIRST_SUBJECT + at} = ${instruction}`);
    write(`%${FIRST_SUBJECT + at}`, /%(\w+)/.exec(instruction)[1]);
  }
  return fixture({
    module: `; Version: 1.4
      OpCapability Shader\nOpCapability Int16\nOpCapability Int64
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %buffer
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %words ArrayStride 4\nOpMemberDecorate %block 0 Offset 0\nOpDecorate %block Block
      OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0
      %void = OpTypeVoid\n%void_fn = OpTypeFunction %void\n%bool = OpTypeBool
      %int = OpTypeInt 32 1\n%uint = OpTypeInt 32 0\n%float = OpTypeFloat 32
      %int_0 = OpConstant %int 0\n%uint_0 = OpConstant %uint 0\n%uint_1 = OpConstant %uint 1
      ${GLOBALS}
      ${Array.from({ length: count + 1 }, (_, at) => `%index${at} = OpConstant %uint ${at}`).join('\n')}
      %words = OpTypeArray %uint %index${count}\n%block = OpTypeStruct %words
      %block_ptr = OpTypePointer StorageBuffer %block\n%word_ptr = OpTypePointer StorageBuffer %uint
      %buffer = OpVariable %block_ptr StorageBuffer
      %main = OpFunction %void None %void_fn\n%entry = OpLabel
      ${lines.join('\n')}
      OpReturn\nOpFunctionEnd`,
  }).before;
}

function bytesOf(words, inputs) {
  const run = interpret(words, inputs);
  return run.kind === 'done' ? [...run.outputs.values()].map((bytes) => Buffer.from(bytes).toString('hex')) : run;
}

function expectEachForm(kind, instructions, siteOf) {
  const seed = shaderWith(instructions);
  const validation = { targetEnv: 'vulkan1.2' };
  expect(validate(seed.words, validation)).toBeUndefined();
  const { inputs } = prepareOracle({ ...seed, overrides: { version: 1, workgroups: [1, 1, 1] } });
  const expected = bytesOf(seed.words, inputs);
  expect(expected).toHaveLength(1);
  const choose = new Chooser(randomFor(Number(process.env.LAW_SEED ?? 1), 0));
  for (const form of Object.keys(kind.forms)) {
    for (let round = 0; round < ROUNDS; round++) {
      const context = new Context(seed);
      let applied = 0;
      for (const at of instructions.keys()) {
        const message = {
          ...siteOf(context.module.definition(FIRST_SUBJECT + at)),
          form,
          parameter: round === 0 ? [] : Array.from({ length: 60 }, choose.word, choose),
          freshIds: Array.from({ length: IDS_PER_STEP }, (_, offset) => context.module.bound + offset),
        };
        const { refusal, plan } = kind.check(context, message);
        if (refusal === 'form-does-not-suit') continue;
        expect(refusal, form).toBeUndefined();
        kind.apply(context, plan, message);
        applied++;
      }
      const words = writeModule(context.module);
      expect(applied, form).toBeGreaterThan(0);
      expect(validate(words, validation), form).toBeUndefined();
      expect(bytesOf(words, inputs), form).toEqual(expected);
    }
  }
}

/** Each form applies to some of the values, and keeps every bit of them. */
export function expectFormsKeepMeaning(detour) {
  const copies = ALL_TYPES.flatMap((type) =>
    valuesOf(type).map((_, at) => `OpCopyObject %${type} ${constantName(type, at)}`),
  );
  expectEachForm(detour, copies, (copy) => ({ idUseDescriptor: useDescriptorOf(copy, 0) }));
}

/** Likewise for the instructions. An operand such as `$int` takes each of some values of that type in turn. */
export function expectRewritesKeepMeaning(rewrite, templates) {
  const instructions = templates.flatMap((template) =>
    [0, 1, 2, 3].map((turn) => {
      let place = 0;
      return template.replace(/\$(\w+)/g, (_, type) => constantName(type, turn + place++ * (turn >> 1)));
    }),
  );
  expectEachForm(rewrite, instructions, ({ id }) => ({ resultId: id }));
}
