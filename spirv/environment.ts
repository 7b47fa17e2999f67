import { InputError } from '../files/input-error.ts';

/** spirv-val's flags, by their names in camel case. */
export const RELAXATIONS = [
  'beforeHlslLegalization',
  'relaxBlockLayout',
  'relaxLogicalPointer',
  'relaxStructStore',
  'scalarBlockLayout',
  'skipBlockLayout',
] as const;

export type Relaxation = (typeof RELAXATIONS)[number];

/** The function of SPIRV-Tools' C interface that turns it on. One of them has its words in another order. */
export function setterOf(name: Relaxation): string {
  return `spvValidatorOptionsSet${name === 'relaxStructStore' ? 'RelaxStoreStruct' : name[0].toUpperCase() + name.slice(1)}`;
}

/** The rules that a module is held to. */
export type ValidationOptions = { readonly [Name in Relaxation]?: boolean } & {
  /** As spirv-val names it, such as `vulkan1.1`. Without one, the core rules apply. */
  readonly targetEnv?: string;
};

/** Each environment and the N of the newest SPIR-V 1.N that it takes. */
const NEWEST_MINOR_VERSION: Readonly<Record<string, number>> = {
  'spv1.0': 0,
  'spv1.1': 1,
  'spv1.2': 2,
  'spv1.3': 3,
  'spv1.4': 4,
  'spv1.5': 5,
  'spv1.6': 6,
  'vulkan1.0': 0,
  'vulkan1.1': 3,
  'vulkan1.1spv1.4': 4,
  'vulkan1.2': 5,
  'vulkan1.3': 6,
  'vulkan1.4': 6,
  'opencl1.2': 0,
  'opencl1.2embedded': 0,
  'opencl2.0': 0,
  'opencl2.0embedded': 0,
  'opencl2.1': 0,
  'opencl2.1embedded': 0,
  'opencl2.2': 2,
  'opencl2.2embedded': 2,
  'opengl4.0': 0,
  'opengl4.1': 0,
  'opengl4.2': 0,
  'opengl4.3': 0,
  'opengl4.5': 0,
};

export function newestMinorVersionOf(targetEnv: string): number {
  if (Object.hasOwn(NEWEST_MINOR_VERSION, targetEnv)) return NEWEST_MINOR_VERSION[targetEnv];
  throw new InputError(
    `unknown target environment "${targetEnv}"; use one of ${Object.keys(NEWEST_MINOR_VERSION).join(', ')}`,
  );
}

/** The Vulkan environments that take SPIR-V 1.`minor`, oldest first. */
export function vulkanEnvironmentsFor(minor: number): string[] {
  return Object.keys(NEWEST_MINOR_VERSION).filter(
    (name) => name.startsWith('vulkan') && NEWEST_MINOR_VERSION[name] >= minor,
  );
}

function flagOf(relaxation: Relaxation): string {
  return `--${relaxation.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The options as arguments of spirv-val. */
export function validatorArguments(options: ValidationOptions): string[] {
  const flags = RELAXATIONS.filter((name) => options[name]).map(flagOf);
  return options.targetEnv ? ['--target-env', options.targetEnv, ...flags] : flags;
}
