// What passes between a `Driver` and its child process.
import type { Binding, Inputs } from '../../interpreter/inputs.ts';
import type { Descriptor, NumberType, Stage, TexelFormat } from '../../interpreter/interface.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import type { Limit } from './features.ts';
import type { PipelineStage } from './stages.ts';

export interface JobShader<Among extends PipelineStage = Stage> {
  readonly stage: Among;
  readonly words: Uint32Array;
  readonly entryPoint: string;
}

/** A location of a vertex buffer or a framebuffer. It takes 16 bytes for each vertex or pixel. */
export interface Location {
  readonly location: number;
  readonly type: Extract<NumberType, `${string}${32 | 64}`>;
}

/** The locations that some inputs or outputs take. Built-ins have a negative one. */
export function locationsOf(slots: readonly { location: number; type: string }[]): (Location & { name: string })[] {
  const located = slots.filter(({ location }) => location >= 0);
  return [...new Map(located.map((slot) => [slot.location, slot])).values()].map(({ location, type }) => ({
    name: `location ${location}`,
    location,
    type: (type.endsWith('64') ? type : `${type[0]}32`) as Location['type'],
  }));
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

export type DescriptorKind = Descriptor['kind'] | 'input-attachment' | 'acceleration-structure';

export interface LayoutBinding extends Pick<Descriptor, 'set' | 'binding' | 'count' | 'variable'> {
  readonly kind: DescriptorKind;
}

export interface InputAttachment {
  readonly index: number;
  readonly count: number;
  readonly type: NumberType;
  readonly isMultisampled: boolean;
  /** The image that it is, if the job has work. */
  readonly image?: Binding & { readonly format: TexelFormat };
}

export const TRIANGLE_CORNERS = 3;

export type Topology =
  'points' | 'lines' | 'triangles' | 'lines-with-adjacency' | 'triangles-with-adjacency' | 'patches';

/** A pipeline of any kind. */
export interface PipelineJob {
  /** That of the shader under test, which alone has descriptors and push constants. */
  readonly stage: PipelineStage;
  readonly shaders: readonly JobShader<PipelineStage>[];
  readonly requirements: Requirements;
  readonly descriptors: readonly LayoutBinding[];
  readonly pushConstantSize: number;
  readonly attributes: readonly Location[];
  readonly topology: Topology;
  /** The vertices of an input patch, or 0. */
  readonly patchSize: number;
  readonly isRasterised: boolean;
  readonly inputAttachments: readonly InputAttachment[];
  readonly colours: readonly (Location & { readonly name: string })[];
  /** The name of the depth attachment among the outputs, if there is one. */
  readonly depth: string | undefined;
  /** Without it, the pipeline is only created. */
  readonly work?: Work | undefined;
}

/** One that the interpreter could give inputs for. */
export interface Job extends PipelineJob {
  readonly stage: Stage;
  readonly descriptors: readonly Descriptor[];
}

/** What a device was created with. */
export interface DeviceRecipe {
  readonly apiVersion: number;
  readonly extensions: readonly string[];
  /** For each structure of features: its type, and a digit for each member. */
  readonly features: readonly (readonly [structureType: number, members: string])[];
}

export type Answer =
  | { readonly kind: 'done'; readonly outputs: Outputs }
  | { readonly kind: 'unsupported'; readonly message: string }
  | { readonly kind: 'failed-call'; readonly message: string; readonly isDeviceLost: boolean }
  /** Our own mistake, for which no driver is to be blamed. */
  | { readonly kind: 'fault'; readonly message: string };

/** The child's first message: the device that it opened, or why there is none. */
export type Greeting =
  | {
      readonly description: string;
      readonly layers: readonly string[];
      readonly definesRemainders: boolean;
      readonly recipe: DeviceRecipe;
    }
  | { readonly problem: string };
