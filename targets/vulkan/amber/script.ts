// A job as an AmberScript test (https://github.com/google/amber), which driver teams can run and keep.

import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import { resourceName, SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { vulkanEnvironmentsFor } from '../../../spirv/environment.ts';
import { disassemble } from '../../../spirv/text/disassemble.ts';
import { minorVersionOf } from '../../../spirv/version.ts';
import { type Job, locationFormat, stageOf } from '../job.ts';
import type { Plan } from '../plan.ts';
import { dataOf, expectTexels, formatName, texelsOf } from './buffers.ts';
import { addDescriptor, type Parts } from './descriptors.ts';
import { featureLines } from './features.ts';
import { obstacleIn } from './obstacles.ts';
import { specialised } from './specialisation.ts';

interface AmberTest {
  readonly script: string;
  /** For Amber's command line. */
  readonly flags: readonly string[];
}

interface AmberOptions {
  /** spirv-opt's flags, for Amber to run on the shader under test. No two may be the same. */
  readonly passes?: readonly string[];
  /** Lines of plain text for the script's head. */
  readonly notes?: readonly string[];
}

/** Amber's graphics pipelines must have a fragment shader. */
const IDLE_FRAGMENT_SHADER = `SHADER fragment fragment_shader SPIRV-ASM TARGET_ENV spv1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main"
OpExecutionMode %main OriginUpperLeft
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpReturn
OpFunctionEnd
END`;

function addShader(parts: Parts, { stage, words: own, entryPoint }: Job['shaders'][number], { work }: Job): void {
  const { words, clauses } = specialised(own, work?.specConstants ?? []);
  // Amber ends a shader at the first END, even inside a string; the assembler drops the backslash.
  const text = disassemble(words, { rawIds: true }).trimEnd().replaceAll('END', 'EN\\D');
  parts.declarations.push(
    `SHADER ${stage} ${stage}_shader SPIRV-ASM TARGET_ENV spv1.${minorVersionOf(words)}\n${text}\nEND`,
  );
  parts.pipeline.push([`ATTACH ${stage}_shader ENTRY_POINT ${entryPoint}`, ...clauses].join(' '));
}

function addPushConstants(parts: Parts, { pushConstantSize, work }: Job): void {
  const bytes = new Uint8Array(pushConstantSize);
  if (work) bytes.set(work.pushConstants.bytes.subarray(0, pushConstantSize));
  parts.declarations.push(`BUFFER push_constants DATA_TYPE uint32 ${dataOf(bytes, 'u32')}`);
  parts.pipeline.push('BIND BUFFER push_constants AS push_constant');
}

function addVertices(parts: Parts, { attributes, work }: Job): void {
  // Amber draws nothing without a vertex buffer.
  const locations = attributes.length > 0 ? attributes : [{ location: 0, type: 'f32' } as const];
  for (const [at, attribute] of locations.entries()) {
    const format = locationFormat(attribute.type);
    const bytes =
      work?.vertexBuffers[at] ??
      new Uint8Array(Math.max(work ? work.firstVertex + work.vertexCount : 0, 3) * SLOT_BYTES);
    parts.declarations.push(
      `BUFFER vertices_${attribute.location} DATA_TYPE ${formatName(format)} ${texelsOf(bytes, format)}`,
    );
    parts.pipeline.push(`VERTEX_DATA vertices_${attribute.location} LOCATION ${attribute.location}`);
  }
}

function addAttachments(parts: Parts, { colours, depth, work }: Job, expectations: readonly ExpectedNumber[]): void {
  const expected = (name: string): ExpectedNumber[] => expectations.filter(({ output }) => output === name);
  parts.pipeline.push(`FRAMEBUFFER_SIZE ${(work?.framebuffer ?? [2, 2]).join(' ')}`);
  // Amber allows no gaps between locations.
  for (let location = 0; colours.some((colour) => colour.location >= location); location++) {
    const { name = '', type = 'f32' } = colours.find((colour) => colour.location === location) ?? {};
    parts.declarations.push(`BUFFER colour_${location} FORMAT ${formatName(locationFormat(type))}`);
    parts.pipeline.push(`BIND BUFFER colour_${location} AS color LOCATION ${location}`);
    parts.checks.push(expectTexels(`colour_${location}`, locationFormat(type), expected(name)));
  }
  if (!depth) return;
  parts.declarations.push('BUFFER depth FORMAT D32_SFLOAT');
  parts.pipeline.push(
    'BIND BUFFER depth AS depth_stencil',
    'DEPTH',
    '  TEST on',
    '  WRITE on',
    '  COMPARE_OP always',
    'END',
  );
  const depths = expected(depth).map((one) => ({ ...one, offset: (one.offset * 4) / SLOT_BYTES }));
  parts.checks.push(expectTexels('depth', 'd32-sfloat', depths));
}

/** Moves the expectations about a vertex shader's outputs to where they are captured. */
function captured({ capture }: Plan, expectations: readonly ExpectedNumber[]): readonly ExpectedNumber[] {
  if (!capture) return expectations;
  return expectations.map((one) => {
    const start = capture.names.indexOf(one.output) * capture.rows * SLOT_BYTES;
    return capture.names.includes(one.output)
      ? { ...one, output: resourceName(capture), offset: start + one.offset }
      : one;
  });
}

function runLines(job: Job): string[] {
  const { work } = job;
  const stage = stageOf(job);
  // Amber creates a pipeline only when it runs it, so one that must not run gets no work.
  if (stage === 'compute') return [`RUN pipeline ${(work?.workgroups ?? [0, 0, 0]).join(' ')}`];
  const [topology, count] =
    work && stage === 'vertex' ? ['POINT_LIST', work.vertexCount] : ['TRIANGLE_LIST', work ? 3 : 1];
  const instance = work?.firstInstance ? ` START_INSTANCE ${work.firstInstance} INSTANCE_COUNT 1` : '';
  const draw = `RUN pipeline DRAW_ARRAY AS ${topology} START_IDX ${work?.firstVertex ?? 0} COUNT ${count}${instance}`;
  return ['CLEAR_COLOR pipeline 0 0 0 0', ...(job.depth ? ['CLEAR_DEPTH pipeline 0.0'] : []), 'CLEAR pipeline', draw];
}

/** Undefined if the job needs what AmberScript lacks, which `obstacleIn` names. */
export function amberTest(
  plan: Plan,
  expectations: readonly ExpectedNumber[],
  { passes = [], notes = [] }: AmberOptions = {},
): AmberTest | undefined {
  const { job } = plan;
  if (obstacleIn(job)) return undefined;
  const stage = stageOf(job);
  const parts: Parts = { declarations: [], pipeline: [], checks: [] };
  for (const shader of job.shaders) addShader(parts, shader, job);
  if (passes.length > 0)
    parts.pipeline.push(`SHADER_OPTIMIZATION ${stage}_shader`, ...passes.map((pass) => `  ${pass}`), 'END');
  if (stage === 'vertex') {
    parts.declarations.push(IDLE_FRAGMENT_SHADER);
    parts.pipeline.push('ATTACH fragment_shader');
  }
  for (const descriptor of job.descriptors) addDescriptor(parts, descriptor, job, captured(plan, expectations));
  if (job.pushConstantSize > 0) addPushConstants(parts, job);
  if (stage !== 'compute') {
    addVertices(parts, job);
    addAttachments(parts, job, expectations);
  }
  const minor = Math.max(...job.shaders.map(({ words }) => minorVersionOf(words)));
  const vulkan = vulkanEnvironmentsFor(minor).find((name) => /^vulkan1\.[1-9]$/.test(name)) as string;
  const flags = ['-d', '-v', vulkan.slice('vulkan'.length), '-t', vulkan];
  const pipeline = [
    `PIPELINE ${stage === 'compute' ? 'compute' : 'graphics'} pipeline`,
    ...parts.pipeline.map((line) => `  ${line}`),
    'END',
  ];
  const sections = [
    ['#!amber', ...notes.map((note) => `# ${note}`), `# Run with: amber ${flags.join(' ')} FILE`],
    featureLines(job.requirements.features),
    ...parts.declarations.map((declaration) => [declaration]),
    pipeline,
    runLines(job),
    parts.checks.flat(),
  ];
  return {
    flags,
    script: `${sections
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n')}\n`,
  };
}
