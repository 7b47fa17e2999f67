// A job as an AmberScript test (https://github.com/google/amber), which driver teams can run and keep.

import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import { SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { vulkanEnvironmentsFor } from '../../../spirv/environment.ts';
import { disassemble } from '../../../spirv/text/disassemble.ts';
import { minorVersionOf } from '../../../spirv/version.ts';
import { type Job, locationFormat, type Topology, TRIANGLE_CORNERS } from '../job.ts';
import { formatOfLocation } from '../native/constants.ts';
import type { Plan } from '../plan.ts';
import { dataOf, expectTexels, formatName } from './buffers.ts';
import { captured } from './captured.ts';
import { addDescriptor, type Parts } from './descriptors.ts';
import { featureLines } from './features.ts';
import { obstacleInPipeline, obstacleInWork } from './obstacles.ts';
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
  /** The job's pipeline is created, with its specialisation, and given no work. */
  readonly isIdle?: boolean | undefined;
}

const TOPOLOGIES: Readonly<Record<Topology, string>> = {
  points: 'POINT_LIST',
  lines: 'LINE_LIST',
  triangles: 'TRIANGLE_LIST',
  'lines-with-adjacency': 'LINE_LIST_WITH_ADJACENCY',
  'triangles-with-adjacency': 'TRIANGLE_LIST_WITH_ADJACENCY',
  patches: 'PATCH_LIST',
};
const CORNER_NOTE =
  'A device may start a triangle at any corner. If it does not take the first, this test does not apply to it.';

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

const typeOf = (stage: string): string => stage.replace('-', '_');

function addShader(parts: Parts, shader: Job['shaders'][number], { stage: tested, work }: Job): void {
  const [{ entryPoint }, stage] = [shader, typeOf(shader.stage)];
  const { words, clauses } = specialised(shader.words, (shader.stage === tested && work?.specConstants) || []);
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
    const bytes =
      work?.vertexBuffers[at] ??
      new Uint8Array(Math.max(work ? work.firstVertex + work.vertexCount : 0, TRIANGLE_CORNERS) * SLOT_BYTES);
    parts.declarations.push(
      `BUFFER vertices_${attribute.location} DATA_TYPE ${formatName(formatOfLocation(attribute))} ${dataOf(bytes, attribute.type)}`,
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

function verticesDrawn({ stage, topology, work }: Job): string {
  // One corner makes no fragment, but gets a driver that compiles late to do so. Any other stage might run on it.
  // Amber takes no count of 0, and draws up to the end of the vertex buffer if it is given none.
  if (!work)
    return stage === 'fragment' && topology === 'triangles' ? 'START_IDX 0 COUNT 1' : `START_IDX ${TRIANGLE_CORNERS}`;
  if (stage === 'fragment') return `START_IDX 0 COUNT ${topology === 'points' ? 1 : TRIANGLE_CORNERS}`;
  const instance = work.firstInstance ? ` START_INSTANCE ${work.firstInstance} INSTANCE_COUNT 1` : '';
  return `START_IDX ${work.firstVertex} COUNT ${work.vertexCount}${instance}`;
}

/** Amber creates a pipeline only when it runs it, so one that must not run gets no work. */
function runLines(job: Job): string[] {
  if (job.stage === 'compute') return [`RUN pipeline ${(job.work?.workgroups ?? [0, 0, 0]).join(' ')}`];
  const draw = `RUN pipeline DRAW_ARRAY AS ${TOPOLOGIES[job.topology]} ${verticesDrawn(job)}`;
  return ['CLEAR_COLOR pipeline 0 0 0 0', ...(job.depth ? ['CLEAR_DEPTH pipeline 0.0'] : []), 'CLEAR pipeline', draw];
}

/** In words that follow "it has". Undefined if a script can do just what the job does. */
export function obstacleIn(plan: Plan, expectations: readonly ExpectedNumber[], isIdle = false): string | undefined {
  const obstacle = obstacleInPipeline(plan.job) ?? (isIdle ? undefined : obstacleInWork(plan.job, expectations));
  return obstacle ?? (captured(plan, expectations) ? undefined : 'outputs whose place in the capture is unknown');
}

/** Undefined if the job needs what AmberScript lacks, which `obstacleIn` names. */
export function amberTest(
  plan: Plan,
  expectations: readonly ExpectedNumber[],
  { passes = [], notes: given = [], isIdle = false }: AmberOptions = {},
): AmberTest | undefined {
  if (obstacleIn(plan, expectations, isIdle)) return undefined;
  const job = isIdle ? { ...plan.job, work: undefined } : plan.job;
  const { stage } = job;
  const moved = captured(plan, expectations) ?? [];
  const mayTurn = stage === 'geometry' && job.topology.startsWith('triangles') && expectations.length > 0;
  const notes = mayTurn ? [...given, CORNER_NOTE] : given;
  const parts: Parts = { declarations: [], pipeline: [], checks: [] };
  for (const shader of job.shaders) addShader(parts, shader, plan.job);
  if (passes.length > 0)
    parts.pipeline.push(`SHADER_OPTIMIZATION ${typeOf(stage)}_shader`, ...passes.map((pass) => `  ${pass}`), 'END');
  if (stage !== 'compute' && job.shaders.every((shader) => shader.stage !== 'fragment')) {
    parts.declarations.push(IDLE_FRAGMENT_SHADER);
    parts.pipeline.push('ATTACH fragment_shader');
  }
  if (job.patchSize > 0) parts.pipeline.push(`PATCH_CONTROL_POINTS ${job.patchSize}`);
  for (const descriptor of job.descriptors) addDescriptor(parts, descriptor, job, moved);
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
