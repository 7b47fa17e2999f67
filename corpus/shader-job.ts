// GraphicsFuzz's and gfauto's shader jobs: NAME.json gives the uniforms of NAME.frag, NAME.vert and NAME.comp.
import { existsSync } from 'node:fs';
import { InputError, naming } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import { readText } from '../files/read.ts';
import { compile } from '../interpreter/execute.ts';
import type { MemoryOverride } from '../interpreter/inputs-json.ts';
import type { BufferDescriptor } from '../interpreter/interface.ts';
import type { Layout, Leaf } from '../interpreter/machine/layouts.ts';
import { blockLayoutOf } from '../interpreter/memory-map.ts';
import { pushConstantLayouts } from '../interpreter/reflect.ts';
import type { Fact } from '../proto/messages.generated.ts';
import { Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import type { Offer } from './offer.ts';
import { type Fields, TestInputs } from './test-inputs.ts';

const STAGES = ['vert', 'frag', 'comp'];
/** A stage's forms, the most compiled first. */
const FORMS = ['.spv', '.spvasm', '.asm', ''];
const JOB_SHADER = /\.(vert|frag|comp)(\.spv|\.spvasm|\.asm)?$/;
/** Other tools also keep JSON beside shaders. */
const JOB_SIGN = /"(func|\$compute|\$framebuffer)"\s*:/;

type Json = Readonly<Record<string, unknown>>;

/** A uniform block, or the push constants. */
interface Block {
  readonly layout: Layout;
  readonly descriptor?: BufferDescriptor;
}

const fieldsOf = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});

/** Each stage of the job in that file, in its most compiled form. */
export function shadersOfJob(path: string): string[] {
  if (!/\.json$/i.test(path)) return [];
  const stem = path.slice(0, -'.json'.length);
  return STAGES.flatMap((stage) => FORMS.map((form) => `${stem}.${stage}${form}`).find(existsSync) ?? []);
}

/** For a file that is named as a job. One with no uniforms is `{}`. */
export function checkJob(path: string): void {
  const text = readText(path);
  const job = naming(path, () => parseJson(text));
  if (!JOB_SIGN.test(text) && JSON.stringify(job) !== '{}')
    throw new InputError(`${path}: it is no shader job, as it has no "func" and no "$compute"`);
}

/** Where a job for this shader would be. */
export function jobFileOf(shaderPath: string): string | undefined {
  return JOB_SHADER.test(shaderPath) ? shaderPath.replace(JOB_SHADER, '.json') : undefined;
}

function numbersOf(list: unknown, what: string): number[] {
  if (Array.isArray(list) && list.every((value) => typeof value === 'number' || typeof value === 'boolean'))
    return list.map(Number);
  throw new InputError(`${what} must be a list of numbers`);
}

function dataOf(leaves: readonly Leaf[], values: readonly number[], isFixed?: (leaf: Leaf) => boolean): MemoryOverride {
  const data = leaves.slice(0, values.length).flatMap((leaf, at) => {
    const { name, isFloat, isSigned, width } = leaf.layout.scalar;
    // OpenGL sets a boolean, which is unsigned here, with glUniform1i.
    const value = !isFloat && !isSigned && width === 32 && Number.isInteger(values[at]) ? values[at] >>> 0 : values[at];
    return isFixed?.(leaf) ? [] : { offset: leaf.offset, [name]: [value] };
  });
  return { data };
}

class JobReader {
  private readonly blocks: readonly Block[];
  private readonly buffers: readonly BufferDescriptor[];

  constructor(
    private readonly test: TestInputs,
    private readonly facts: readonly Fact[],
  ) {
    const { program, interface: shader } = test.brief;
    this.buffers = shader.descriptors.filter((descriptor) => 'size' in descriptor);
    this.blocks = [
      ...this.buffers
        .filter(({ kind }) => kind === 'uniform-buffer')
        .map((descriptor) => ({ descriptor, layout: blockLayoutOf(program, descriptor) })),
      ...pushConstantLayouts(program).map((layout) => ({ layout })),
    ];
  }

  /** False if the shader has no such uniform. */
  addUniform(place: string, name: string, { args, binding, push_constant: isPushed }: Json): boolean {
    const values = numbersOf(args, `${place}: the "args" of ${name}`);
    const stated = this.blocks.filter(({ descriptor }) =>
      descriptor ? descriptor.set === 0 && descriptor.binding === binding : isPushed,
    );
    // A stripped module has no names, and a loose uniform has no binding of its own.
    const block = [...stated, ...this.blocks].find((one) => this.memberOf(one, name) !== undefined) ?? stated.at(0);
    if (!block) return false;
    const member = this.memberOf(block, name);
    const leaves = block.layout.leaves.filter(({ path }) => path[0] === (member ?? path[0]));
    if (values.length !== leaves.length)
      this.test.note(place, `${name} has ${leaves.length} numbers in the shader, and ${values.length} here`);
    const memory = dataOf(leaves, values, (leaf) => this.hasFact(block, leaf));
    const { descriptor } = block;
    const fields: Fields = descriptor
      ? { buffers: [{ set: descriptor.set, binding: descriptor.binding, element: 0, ...memory }] }
      : { pushConstants: memory };
    this.test.add(place, fields);
    return true;
  }

  addCompute(place: string, { num_groups: groups, buffer }: Json): void {
    const { test } = this;
    if (test.brief.interface.stage !== 'compute') return;
    const [x, y = 1, z = 1] = numbersOf(groups, `${place}: "num_groups"`);
    test.add(place, { workgroups: [x, y, z] });
    if (buffer === undefined) return;
    const { binding, fields } = fieldsOf(buffer);
    if (!Array.isArray(fields)) throw new InputError(`${place}: the buffer needs a list of "fields"`);
    const values = fields.flatMap((field) => numbersOf(fieldsOf(field).data, `${place}: the "data" of a field`));
    const descriptor = this.buffers.find((one) => one.set === 0 && one.binding === binding);
    if (!descriptor) {
      test.note(place, `the shader has no buffer at binding ${binding}`);
      return;
    }
    const layout = blockLayoutOf(test.brief.program, descriptor);
    const { size: fixed, stride } = descriptor;
    const [before, withOne] = [fixed, fixed + stride].map((size) => layout.leavesWithin(size).length);
    const size = fixed + (stride && stride * Math.max(1, Math.ceil((values.length - before) / (withOne - before))));
    const leaves = layout.leavesWithin(size);
    if (values.length !== leaves.length)
      test.note(place, `the buffer has ${leaves.length} numbers in the shader, and ${values.length} here`);
    test.add(place, {
      buffers: [{ set: 0, binding: descriptor.binding, element: 0, size, ...dataOf(leaves, values) }],
    });
  }

  private memberOf({ layout }: Block, name: string): number | undefined {
    const names = this.test.brief.program.module.withOpcode(Op.MemberName);
    return names.find(({ operands }) => operands[0] === layout.type && decodeString(operands, 2) === name)?.operands[1];
  }

  /** Stored sequences lean on the facts, so a job changes none. */
  private hasFact({ descriptor }: Block, { path }: Leaf): boolean {
    return this.facts.some(({ constantUniformFact }) => {
      const { descriptorSet, binding, index } = constantUniformFact?.uniformBufferElementDescriptor ?? {};
      return descriptor?.set === descriptorSet && descriptor?.binding === binding && index?.join() === path.join();
    });
  }
}

/** The offer of a valid module, with the inputs of the job at `path`, if there is one. */
export function withJob(offer: Offer, path: string | undefined, facts: readonly Fact[]): Offer {
  const text = path !== undefined && existsSync(path) ? readText(path) : '';
  if (path === undefined || !JOB_SIGN.test(text)) return offer;
  const job = fieldsOf(naming(path, () => parseJson(text)));
  const sources = [...offer.sources, path];
  const test = TestInputs.of(compile(offer.words));
  if (!test) return { ...offer, sources };
  const reader = new JobReader(test, facts);
  const isAlone = shadersOfJob(path).length === 1;
  for (const [name, value] of Object.entries(job)) {
    const entry = fieldsOf(value);
    const place = `${path}:${text.slice(0, Math.max(text.indexOf(JSON.stringify(name)), 0)).split('\n').length}`;
    if (name === '$compute') reader.addCompute(place, entry);
    else if (name === '$framebuffer') {
      const [width, height] = numbersOf([entry.width, entry.height], `${place}: "width" and "height"`);
      test.addFramebuffer(place, width, height);
    } else if (!String(entry.func).startsWith('glUniform'))
      test.note(place, `${name} is not used${'texture' in entry ? '; its texels are derived' : ''}`);
    else if (!reader.addUniform(place, name, entry) && isAlone) test.note(place, `the shader has no uniform ${name}`);
  }
  return { ...offer, sources, inputs: test.fitted().inputs, notes: test.notes };
}
