// The content of a PIPELINE block, as far as its shaders can tell.
import type { Binding } from '../../interpreter/inputs.ts';
import { floatWords } from '../../spirv/literals.ts';
import type { SourceStage } from '../languages/stages.ts';
import type { AmberBuffer } from './buffers.ts';
import { type DataType, readType } from './data-types.ts';
import { ROBUST_ACCESS } from './robust-access.ts';
import { type AmberShader, readStage } from './shaders.ts';
import type { Words } from './words.ts';

export interface AmberSampler {
  readonly place: string;
  /** The word after each keyword, such as `linear` for `MAG_FILTER`. */
  readonly settings: ReadonlyMap<string, string>;
}

export interface Attachment {
  readonly place: string;
  readonly shader: AmberShader;
  readonly stage: SourceStage;
  readonly entryPoint: string;
  /** The 32 bits of each, by id. */
  readonly specialisations: ReadonlyMap<number, number>;
}

export interface Bound extends Binding {
  readonly place: string;
  readonly buffer: AmberBuffer | undefined;
  readonly sampler: AmberSampler | undefined;
  readonly isWritable: boolean;
  /** The bytes of the buffer that the shader sees. */
  readonly start: number;
  readonly end: number | undefined;
  readonly baseLevel: number;
}

export interface VertexData {
  readonly place: string;
  readonly buffer: AmberBuffer;
  readonly type: DataType;
  readonly offset: number;
  readonly stride: number;
  readonly isPerInstance: boolean;
}

/** Each map and list is replaced and never changed, so a derived pipeline can start as a shallow copy. */
export interface Pipeline {
  readonly place: string;
  attached: readonly Attachment[];
  bound: readonly Bound[];
  /** What a draw renders to. */
  targets: readonly AmberBuffer[];
  vertexData: ReadonlyMap<number, VertexData>;
  indices?: AmberBuffer;
  pushConstants?: AmberBuffer;
  framebuffer: { readonly place: string; readonly size: readonly [number, number] };
  patchSize: number;
  /** Those whose accesses it has clamped. */
  robust: readonly AmberShader[];
  /** Of the settings that are not used. */
  notes: readonly string[];
}

export interface Declarations {
  readonly shaders: ReadonlyMap<string, AmberShader>;
  readonly buffers: ReadonlyMap<string, AmberBuffer>;
  readonly samplers: ReadonlyMap<string, AmberSampler>;
}

const UNUSED_BLOCKS = ['COMPILE_OPTIONS', 'DEPTH', 'STENCIL', 'BLEND', 'SUBGROUP'];
const UNUSED_LINES = ['VIEWPORT', 'POLYGON_MODE'];
/** The shaders that these belong to are never run. */
const OF_RAYS_OR_KERNELS = /^(SHADER_GROUP|MAX_RAY_\w+|USE_LIBRARY|SET)$/;

export function emptyPipeline(place: string): Pipeline {
  const framebuffer = { place, size: [250, 250] } as const;
  return {
    place,
    attached: [],
    bound: [],
    targets: [],
    vertexData: new Map(),
    framebuffer,
    patchSize: 3,
    robust: [],
    notes: [],
  };
}

function readAttach(words: Words, pipeline: Pipeline, { shaders }: Declarations): void {
  const { place } = words;
  const shader = words.named(shaders, 'shader');
  const stage = words.takeIf('TYPE') ? readStage(words) : shader.stage;
  if (!stage) throw words.unexpected('the TYPE of this multi shader');
  const entryPoint = words.takeIf('ENTRY_POINT') ? words.take('the name of an entry point') : 'main';
  const specialisations = new Map<number, number>();
  while (words.takeIf('SPECIALIZE')) {
    const id = words.natural();
    words.expect('AS');
    const type = ['uint32', 'int32', 'float'].find((word) => words.takeIf(word));
    if (!type) throw words.unexpected('uint32, int32 or float');
    const value = Number(words.literal());
    specialisations.set(id, type === 'float' ? floatWords(value, 32)[0] : value >>> 0);
  }
  const others = pipeline.attached.filter((other) => other.stage !== stage);
  pipeline.attached = [...others, { place, shader, stage, entryPoint, specialisations }];
}

function readList<T>(words: Words, known: ReadonlyMap<string, T>, what: string): T[] {
  const list = [words.named(known, what)];
  while (!['AS', 'KERNEL', 'DESCRIPTOR_SET', undefined].includes(words.peek())) list.push(words.named(known, what));
  return list;
}

function readBind(words: Words, pipeline: Pipeline, declared: Declarations): void {
  const { place } = words;
  const kind = words.take('BUFFER or SAMPLER');
  if (!/^((BUFFER|SAMPLER)(_ARRAY)?|ACCELERATION_STRUCTURE)$/.test(kind)) throw words.fault(`cannot BIND a ${kind}`);
  const buffers = kind.startsWith('BUFFER') ? readList(words, declared.buffers, 'buffer') : [];
  const samplers = kind.startsWith('SAMPLER') ? readList(words, declared.samplers, 'sampler') : [];
  const role = words.takeIf('AS') ? words.take('a type of buffer') : '';
  if (words.takeIf('SAMPLER')) samplers.push(words.named(declared.samplers, 'sampler'));
  const isTarget = ['color', 'depth_stencil', 'resolve'].includes(role);
  if (isTarget) pipeline.targets = [...pipeline.targets, ...buffers];
  if (role === 'push_constant') [pipeline.pushConstants] = buffers;
  if (isTarget || role === 'push_constant' || kind === 'ACCELERATION_STRUCTURE' || words.takeIf('KERNEL')) {
    words.restOfLine();
    return;
  }
  const [set, binding] = ['DESCRIPTOR_SET', 'BINDING'].map((keyword) => {
    words.expect(keyword);
    return words.natural();
  });
  const lists = new Map<string, number[]>();
  while (/^(OFFSET|DESCRIPTOR_OFFSET|DESCRIPTOR_RANGE|BASE_MIP_LEVEL)$/.test(words.peek() ?? '')) {
    const list: number[] = [];
    lists.set(words.take('a keyword'), list);
    while (words.isAtNumber) list.push(words.takeIf('-1') ? -1 : words.natural());
  }
  const bound = Array.from({ length: buffers.length || samplers.length }, (_, element) => {
    const start = (lists.get('OFFSET')?.[element] ?? 0) + (lists.get('DESCRIPTOR_OFFSET')?.[element] ?? 0);
    const range = lists.get('DESCRIPTOR_RANGE')?.[element] ?? -1;
    const [buffer, sampler] = [buffers.at(element), samplers.at(element) ?? samplers.at(0)];
    const isWritable = role.startsWith('storage');
    return {
      place,
      set,
      binding,
      element,
      buffer,
      sampler,
      isWritable,
      start,
      end: range < 0 ? undefined : start + range,
      baseLevel: lists.get('BASE_MIP_LEVEL')?.[0] ?? 0,
    };
  });
  const isReplaced = (old: Bound): boolean =>
    old.set === set && old.binding === binding && (old.buffer !== undefined) === buffers.length > 0;
  pipeline.bound = [...pipeline.bound.filter((old) => !isReplaced(old)), ...bound];
}

function readVertexData(words: Words, pipeline: Pipeline, { buffers }: Declarations): void {
  const { place } = words;
  const buffer = words.named(buffers, 'buffer');
  words.expect('LOCATION');
  const location = words.natural();
  let [{ type }, offset, stride, isPerInstance] = [buffer, 0, 0, false];
  while (words.peek() !== undefined) {
    if (words.takeIf('RATE')) isPerInstance = words.take('vertex or instance') === 'instance';
    else if (words.takeIf('FORMAT')) type = readType(words, new Map())(false);
    else if (words.takeIf('OFFSET')) offset = words.natural();
    else if (words.takeIf('STRIDE')) stride = words.natural();
    else words.endLine();
  }
  const data = { place, buffer, type, offset, stride: stride || type.size, isPerInstance };
  pipeline.vertexData = new Map(pipeline.vertexData).set(location, data);
}

function readOptimisation(words: Words, pipeline: Pipeline, { shaders }: Declarations): void {
  const shader = words.named(shaders, 'shader');
  words.untilEnd(() => {
    const pass = words.take('a pass');
    if (pass === ROBUST_ACCESS) pipeline.robust = [...pipeline.robust, shader];
    else pipeline.notes = [...pipeline.notes, `${words.place}: ${pass} is not run`];
  });
}

export function readPipelineBody(words: Words, start: Pipeline, declared: Declarations): Pipeline {
  const pipeline = { ...start };
  const skipLine = (): void => void words.restOfLine();
  words.untilEnd(() => {
    const { place } = words;
    const command = words.take('a command');
    if ([...UNUSED_BLOCKS, ...UNUSED_LINES].includes(command))
      pipeline.notes = [...pipeline.notes, `${place}: ${command} is not used`];
    if (command === 'ATTACH') readAttach(words, pipeline, declared);
    else if (command === 'SHADER_OPTIMIZATION') readOptimisation(words, pipeline, declared);
    else if (command === 'BIND') readBind(words, pipeline, declared);
    else if (command === 'VERTEX_DATA') readVertexData(words, pipeline, declared);
    else if (command === 'INDEX_DATA') pipeline.indices = words.named(declared.buffers, 'buffer');
    else if (command === 'PATCH_CONTROL_POINTS') pipeline.patchSize = words.natural();
    else if (command === 'FRAMEBUFFER_SIZE') pipeline.framebuffer = { place, size: [words.natural(), words.natural()] };
    else if (UNUSED_BLOCKS.includes(command) || command === 'SHADER_BINDING_TABLE') words.untilEnd(skipLine);
    else if (command === 'FLAGS' && words.peek() === undefined) words.untilEnd(skipLine);
    else if (UNUSED_LINES.includes(command) || command === 'FLAGS' || OF_RAYS_OR_KERNELS.test(command)) skipLine();
    else throw words.fault(`a pipeline has no command ${command}`);
    words.endLine();
  });
  return pipeline;
}
