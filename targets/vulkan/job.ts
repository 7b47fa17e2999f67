// What passes between a `Driver` and its child process.
import type { Inputs } from '../../interpreter/inputs.ts';
import type { Descriptor, NumberType, Stage, TexelFormat } from '../../interpreter/interface.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import type { Limit } from './features.ts';

export interface JobShader {
  readonly stage: Stage;
  readonly words: Uint32Array;
  readonly entryPoint: string;
}

/** A location of a vertex buffer or a framebuffer. It takes 16 bytes for each vertex or pixel. */
export interface Location {
  readonly location: number;
  readonly type: Extract<NumberType, `${string}${32 | 64}`>;
}

/** The format that fills a location with 32-bit numbers of the type's kind. */
export function locationFormat(type: NumberType): TexelFormat {
  return type[0] === 'f' ? 'rgba32-sfloat' : type[0] === 'i' ? 'rgba32-sint' : 'rgba32-uint';
}

export interface Requirements {
  /** Features and extensions as Vulkan names them, and the words that features.ts makes for versions and subgroups. `A or B` takes either. */
  readonly features: readonly string[];
  readonly limits: Readonly<Partial<Record<Limit, number>>>;
}

export interface Work extends Inputs {
  /** The vertex buffer of each of `Job.attributes`. */
  readonly vertexBuffers: readonly Uint8Array[];
}

export interface Job {
  /** The one under test comes last. */
  readonly shaders: readonly JobShader[];
  readonly requirements: Requirements;
  readonly descriptors: readonly Descriptor[];
  readonly pushConstantSize: number;
  readonly attributes: readonly Location[];
  readonly colours: readonly (Location & { readonly name: string })[];
  /** The name of the depth attachment among the outputs, if there is one. */
  readonly depth: string | undefined;
  /** Without it, the pipeline is only created. */
  readonly work: Work | undefined;
}

export function stageOf({ shaders }: Job): Stage {
  return shaders[shaders.length - 1].stage;
}

export type Answer =
  | { readonly kind: 'done'; readonly outputs: Outputs }
  | { readonly kind: 'unsupported'; readonly message: string }
  | { readonly kind: 'failed-call'; readonly message: string; readonly isDeviceLost: boolean }
  /** Our own mistake, for which no driver is to be blamed. */
  | { readonly kind: 'fault'; readonly message: string };

/** The child's first message: the device that it opened, or why there is none. */
export type Greeting =
  | { readonly description: string; readonly layers: readonly string[]; readonly definesRemainders: boolean }
  | { readonly problem: string };
