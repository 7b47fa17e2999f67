// One-line modules, and tables of the refusals and hazards that a kind meets in them.
import { describe, test } from 'vitest';
import type { Messages } from '../proto/messages.generated.ts';
import type { Kind } from '../proto/schema.ts';
import type { Transformation } from '../transformations/engine/contract.ts';
import { expectHazard, expectRefusal, fixture } from './fixture.ts';

type Parts = Parameters<typeof fixture>[0];

const SHORTHANDS: readonly [RegExp, string][] = [
  [/^(\d+)/, '%$1 = OpLabel'],
  [/merge\((\d+)\)/, 'OpSelectionMerge %$1 None'],
  [/loop\((\d+),(\d+)\)/, 'OpLoopMerge %$1 %$2 None'],
  [/-> (\d+)\|(\d+)/, '-> %true ? $1|$2'],
  [/-> (%\w+) \? (\d+)\|(\d+)/, 'OpBranchConditional $1 %$2 %$3'],
  [/-> (\d+)/, 'OpBranch %$1'],
  [/switch (?=\d)/, 'switch %int_0 '],
  [/(?<=switch .*)\b(\d+):(\d+)/g, '$1 %$2'],
  [/switch (%\w+) (\d+)/, 'OpSwitch $1 %$2'],
  [/= sum/g, '= OpIAdd %int %int_1 %int_1'],
  [/= use/g, '= OpCopyObject %int'],
  [/= phi/g, '= OpPhi %int'],
  [/= derivative/g, '= OpDPdx %float %float_1'],
  [/= pointer/g, '= OpCopyObject %shared_ptr %shared'],
  [/= sampled/g, '= OpSampledImage %sampled_type %image %sampler'],
];
const TERMINATOR = /OpBranch|OpSwitch|OpUnreachable|OpKill|OpReturn/;

const GLOBALS = `
  %undef = OpUndef %int %maybe = OpUndef %bool %int_7 = OpConstant %int 7 %minus_1 = OpConstant %int -1
  %vec2 = OpTypeVector %float 2 %origin = OpConstantNull %vec2
  %shared_ptr = OpTypePointer Workgroup %int %shared = OpVariable %shared_ptr Workgroup
  %array_type = OpTypeArray %int %int_2 %array_ptr = OpTypePointer Workgroup %array_type
  %array = OpVariable %array_ptr Workgroup
  %image_type = OpTypeImage %float 2D 0 0 0 1 Unknown %image = OpUndef %image_type
  %sampler_type = OpTypeSampler %sampler = OpUndef %sampler_type %sampled_type = OpTypeSampledImage %image_type
  %int_fn = OpTypeFunction %int`;
const HELPER = '%helper = OpFunction %int None %int_fn %start = OpLabel %foreign = OpUndef %int OpReturnValue %int_1';

const bare = (opening: string, body: string): string => `${opening}
  %void = OpTypeVoid %void_fn = OpTypeFunction %void %main = OpFunction %void None %void_fn ${body} OpFunctionEnd`;
const INTEGERS = '%int = OpTypeInt 32 0 %int_0 = OpConstant %int 0 %int_1 = OpConstant %int 1';

const SETTINGS: Readonly<Record<string, (argument: string, body: string) => Parts>> = {
  version: (version) => ({ version }),
  header: (header) => ({ header }),
  annotations: (annotations) => ({ annotations }),
  globals: (globals) => ({ globals: `${GLOBALS} ${globals}` }),
  variablePointers: () => ({ header: 'OpCapability VariablePointers' }),
  hlsl: () => ({ validation: { beforeHlslLegalization: true } }),
  maximalReconvergence: () => ({
    header: 'OpExtension "SPV_KHR_maximal_reconvergence"',
    annotations: 'OpExecutionMode %main MaximallyReconvergesKHR',
  }),
  kernel: (_, body) => ({
    module: bare(
      `OpCapability Kernel OpCapability Addresses OpMemoryModel Physical32 OpenCL OpEntryPoint Kernel %main "main"
      ${INTEGERS} %bool = OpTypeBool %true = OpConstantTrue %bool`,
      body,
    ),
  }),
  noBool: (_, body) => ({
    module: bare(
      `OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main" ${INTEGERS}`,
      body,
    ),
  }),
};

const FACTS: Readonly<Record<string, (ids: number[]) => NonNullable<Parts['facts']>[number]>> = {
  dead: ([blockId]) => ({ blockIsDeadFact: { blockId } }),
  irrelevant: ([resultId]) => ({ idIsIrrelevant: { resultId } }),
  synonyms: ([a, b]) => ({ dataSynonymFact: { data1: { object: a, index: [] }, data2: { object: b, index: [] } } }),
};

function blockText(block: string): string {
  const text = SHORTHANDS.reduce((whole, [short, long]) => whole.replace(short, long), block);
  return TERMINATOR.test(text) ? text : `${text} OpReturn`;
}

/**
 * A module from its blocks, settings and facts, parted by semicolons. A block is its label and then assembly or
 * shorthands, and returns unless it ends otherwise:
 * `dead(20); 10 merge(30) -> 20|30; 20 %21 = sum -> 30; 30 merge(50) switch 50 1:40; 40 -> 50; 50`.
 */
export function sketch(text: string): ReturnType<typeof fixture> {
  const items = text.split(';').map((item) => item.trim());
  const body = items.flatMap((item) => (/^\d/.test(item) ? blockText(item) : [])).join('\n');
  const calls = items.filter((item) => !/^\d/.test(item)).map((item) => item.split(/[()]/));
  const settings = calls.map(([name, argument]) => (FACTS[name] ? {} : SETTINGS[name](argument, body)));
  const given = fixture(Object.assign({ body, globals: GLOBALS, functions: `${HELPER} OpFunctionEnd` }, ...settings));
  const idOf = (word: string): number => Number(word) || given.id(word.slice(1));
  const facts = calls.flatMap(([name, argument]) => FACTS[name]?.(argument.split(' ').map(idOf)) ?? []);
  return { ...given, before: { ...given.before, facts } };
}

/** Another sketch, other fields for the message, or both. */
type Row = string | object | [string, object];

/**
 * A test for each row, whose name is `reason: why` or `hazard reason: why`. A message may give an id as `'%name'`.
 * Each row varies `message`, the sketch `base`, or both.
 */
export function testGuards<K extends Kind>(
  kind: Transformation<K>,
  message: object,
  base: string,
  rows: Record<string, Row>,
): void {
  describe(kind.kind, () => {
    test.each(Object.entries(rows))('%s', (name, row) => {
      const [text, change] = Array.isArray(row) ? row : typeof row === 'string' ? [row, {}] : [base, row];
      const given = sketch(text);
      const withIds = (_: string, field: unknown) => (typeof field === 'string' ? given.id(field.slice(1)) : field);
      const fields: Messages[K] = JSON.parse(JSON.stringify({ ...message, ...change }), withIds);
      const [, isHazard, reason] = /^(hazard )?([^:]*)/.exec(name) as string[];
      (isHazard ? expectHazard : expectRefusal)(kind, fields, given, reason);
    });
  });
}
