// Parses an AmberScript (https://github.com/google/amber/blob/main/docs/amber_script.md).
import { join } from 'node:path';
import type { SourceText } from '../languages/includes.ts';
import { type AmberBuffer, readBuffer } from './buffers.ts';
import { type Declared, readStruct } from './data-types.ts';
import { type AmberSampler, emptyPipeline, type Pipeline, readPipelineBody } from './pipelines.ts';
import { type AmberShader, readShaderCommand } from './shaders.ts';
import { Words } from './words.ts';

/** What one RUN asks for. Rays are never traced, so they need nothing. */
export type Work =
  | { readonly kind: 'dispatch'; readonly workgroups: [number, number, number] }
  | { readonly kind: 'rectangle'; readonly corner: readonly number[]; readonly size: readonly number[] }
  | {
      readonly kind: 'vertices';
      readonly topology: string;
      readonly isIndexed: boolean;
      readonly numbers: ReadonlyMap<string, number>;
    }
  | { readonly kind: 'nothing' };

export interface Run {
  readonly kind: 'run';
  readonly place: string;
  readonly pipeline: Pipeline;
  readonly work: Work;
}

export type Command =
  | Run
  | { readonly kind: 'copy'; readonly from: AmberBuffer; readonly to: AmberBuffer }
  | { readonly kind: 'expect'; readonly place: string; readonly buffer: string; readonly claim: readonly string[] }
  | { readonly kind: 'repeat'; readonly place: string; readonly count: number; readonly body: readonly Command[] };

/** These are about the device, or about attachments, whose content no shader of the draw can see. */
const WITHOUT_EFFECT = /^(DEVICE_(FEATURE|EXTENSION|PROPERTY)|INSTANCE_EXTENSION|SET|CLEAR(_COLOR|_DEPTH|_STENCIL)?)$/;

function readWork(words: Words): Work {
  const pair = (keyword: string): number[] => {
    words.expect(keyword);
    return [Number(words.literal()), Number(words.literal())];
  };
  if (words.isAtNumber) return { kind: 'dispatch', workgroups: [words.natural(), words.natural(), words.natural()] };
  if (words.takeIf('DRAW_RECT') || words.takeIf('DRAW_GRID')) {
    const work = { kind: 'rectangle', corner: pair('POS'), size: pair('SIZE') } as const;
    if (words.peek() === 'CELLS') pair('CELLS');
    return work;
  }
  if (words.takeIf('RAYGEN')) {
    words.restOfLine();
    return { kind: 'nothing' };
  }
  if (!words.takeIf('DRAW_ARRAY')) throw words.unexpected('the numbers of workgroups, or what to draw');
  words.expect('AS');
  const topology = words.take('a topology').toUpperCase();
  const numbers = new Map<string, number>();
  let isIndexed = false;
  while (words.peek() !== undefined) {
    const keyword = ['START_IDX', 'COUNT', 'START_INSTANCE', 'INSTANCE_COUNT'].find((word) => words.takeIf(word));
    if (keyword) numbers.set(keyword, words.natural());
    else if (words.takeIf('INDEXED')) isIndexed = true;
    else words.endLine();
  }
  return { kind: 'vertices', topology, isIndexed, numbers };
}

function readSampler(words: Words): AmberSampler {
  const { place } = words;
  const settings = new Map<string, string>();
  while (words.peek() !== undefined) {
    const keyword = words.take('a setting');
    settings.set(keyword, keyword.endsWith('_COORDS') ? '' : words.take(`a value for ${keyword}`));
  }
  return { place, settings };
}

function skipAccelerationStructure(words: Words): void {
  const skip = (): void => {
    const word = words.take('a word');
    const isListOfFlags = word === 'FLAGS' && words.peek() === undefined;
    if (isListOfFlags || ['GEOMETRY', 'BOTTOM_LEVEL_INSTANCE', 'TRANSFORM'].includes(word)) words.untilEnd(skip);
  };
  words.untilEnd(skip);
}

export class Script {
  readonly shaders = new Map<string, AmberShader>();
  readonly buffers = new Map<string, AmberBuffer>();
  readonly samplers = new Map<string, AmberSampler>();
  readonly pipelines = new Map<string, Pipeline>();
  readonly virtualFiles = new Map<string, SourceText>();
  readonly commands: Command[] = [];
  private readonly structs = new Map<string, Declared>();
  private readonly words: Words;

  /** Throws an `InputError` that names the line of the first fault. */
  constructor(path: string, text: string) {
    const words = new Words(path, text);
    this.words = words;
    while (words.hasMore()) {
      const keyword = words.take('a command');
      if (!this.readDeclaration(keyword)) this.commands.push(...this.readCommand(keyword, false));
      words.endLine();
    }
  }

  private declare<T>(known: Map<string, T>, read: (name: string) => T, name = this.words.take('a name')): void {
    if (known.has(name)) throw this.words.fault(`${name} is declared twice`);
    known.set(name, read(name));
  }

  private readDeclaration(keyword: string): boolean {
    const { words, structs, pipelines } = this;
    const { place } = words;
    if (keyword === 'SHADER') {
      const shader = readShaderCommand(words, this.virtualFiles);
      this.declare(this.shaders, () => shader, shader.name);
    } else if (keyword === 'BUFFER' || keyword === 'IMAGE')
      this.declare(this.buffers, (name) => readBuffer(words, name, structs));
    else if (keyword === 'STRUCT') this.declare(structs, (name) => readStruct(words, name, structs));
    else if (keyword === 'SAMPLER') this.declare(this.samplers, () => readSampler(words));
    else if (keyword === 'VIRTUAL_FILE')
      this.declare(
        this.virtualFiles,
        (virtualPath) => ({ ...words.rawText(), virtualPath }),
        join(words.take('a path')),
      );
    else if (keyword === 'PIPELINE') {
      words.take('a type of pipeline');
      this.declare(pipelines, () => readPipelineBody(words, emptyPipeline(place), this));
    } else if (keyword === 'DERIVE_PIPELINE')
      this.declare(pipelines, () => {
        words.expect('FROM');
        return readPipelineBody(words, { ...words.named(pipelines, 'pipeline'), place }, this);
      });
    else if (keyword === 'ACCELERATION_STRUCTURE') skipAccelerationStructure(words);
    else return false;
    return true;
  }

  private readCommand(keyword: string, isRepeated: boolean): Command[] {
    const { words, buffers } = this;
    const { place } = words;
    if (keyword === 'RUN') {
      words.takeIf('TIMED_EXECUTION');
      return [{ kind: 'run', place, pipeline: words.named(this.pipelines, 'pipeline'), work: readWork(words) }];
    }
    if (keyword === 'COPY') {
      const from = words.named(buffers, 'buffer');
      words.expect('TO');
      return [{ kind: 'copy', from, to: words.named(buffers, 'buffer') }];
    }
    if (keyword === 'EXPECT')
      return [{ kind: 'expect', place, buffer: words.take('a name'), claim: words.restOfLine() }];
    if (keyword === 'REPEAT' && !isRepeated) {
      const count = words.natural();
      const body: Command[] = [];
      words.untilEnd(() => {
        body.push(...this.readCommand(words.take('a command'), true));
        words.endLine();
      });
      return [{ kind: 'repeat', place, count, body }];
    }
    if (!WITHOUT_EFFECT.test(keyword)) throw words.fault(`${keyword.slice(0, 40)} is no command here`);
    words.restOfLine();
    return [];
  }
}
