import type { Files } from '../files/write.ts';
import type { DialectName } from '../fuzz/dialects.ts';
import type { Inputs } from '../interpreter/inputs.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { Outputs } from '../interpreter/outputs.ts';
import type { ProgramResult } from '../process/run-program.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';

/** One way to use a target, such as a pass list or a back end. */
export type Configuration = readonly string[];

/** A module for a target to work on. */
export interface Job {
  readonly words: Uint32Array;
  /** The module that it was made from, whose entry point is the one to use. */
  readonly seed: Uint32Array;
  readonly validation: ValidationOptions;
  /** A target that executes runs the module on each of these. With none, it only compiles. */
  readonly inputs: readonly Inputs[];
  /** The text of an inputs file for one of them. */
  inputsFile(set: number): string;
}

export interface Call {
  readonly timeMs: number;
  /** Ends the call, which then rejects. */
  readonly signal?: AbortSignal | undefined;
  /** Whatever goes wrong in it is tried again, so it may go through a fork server. */
  readonly isFirstLook?: boolean | undefined;
}

/** What a call of an instrumented compiler covered. */
export interface Edges {
  /** Names the build, whose numbering of edges no other has. */
  readonly build: string;
  /** How often each edge was taken. */
  readonly counts: Uint8Array;
}

/** The tool was not run, as the job needs something that it does not have. The reason holds no ids. */
export interface Unable {
  readonly kind: 'unable';
  readonly reason: string;
}

/** A program ended in another way than with exit status 0. */
export interface ProgramFailed extends Omit<ProgramResult, 'output'> {
  readonly kind: 'program-failed';
  readonly printed: string;
  /** Such as `exit status 1`. */
  readonly ending: string;
  /** Runs it again under a debugger, and answers the stack. */
  trace(): Promise<string>;
}

/** The Vulkan layers that stood between us and a driver. */
export interface Layers {
  readonly names: readonly string[];
  /** Makes the same call on the same device with the layers turned off. */
  runWithout(): Promise<Observation>;
}

export interface DriverFailed extends Pick<ProgramFailed, 'printed' | 'ending' | 'exceeded' | 'trace'> {
  readonly kind: 'driver-failed';
  /** A call returned an error, and the device is still there. */
  readonly survived: boolean;
  /** The gist of what one of the driver's own validators printed. */
  readonly complaint?: string | undefined;
  readonly layers?: Layers;
}

/** A program exited 0. */
export interface Compiled {
  readonly kind: 'compiled';
  readonly printed: string;
  /** Absent where the target is not meant to write anything. `bytes` is missing if it wrote no file. */
  readonly output?: { readonly name: string; readonly isModule: boolean; readonly bytes: Buffer | undefined };
  /** The tool was not told the module's environment, so its output owes nothing to the rules of that. */
  readonly knewNoEnvironment?: boolean;
  /** The module has been through a language that defines less than SPIR-V does. */
  readonly isTranslated?: boolean;
  readonly recompilation?: Recompilation;
  /** Why its output need not compute what its input does. */
  readonly licence?: string | undefined;
  readonly edges?: Edges | undefined;
}

export type Language = 'glsl' | 'essl' | 'hlsl' | 'wgsl';

/** For source code that a second compiler can read. That makes a module of it again, where it can. */
export interface Recompilation {
  readonly language: Language;
  run(): Promise<Compiled | ProgramFailed>;
  /** Much quicker, and nearly always the same. It may have no answer. */
  preview?(): Promise<Compiled | ProgramFailed | undefined>;
}

/** A user's runner exited 0 for each of the job's inputs, and wrote these files. */
export interface Reported {
  readonly kind: 'reported';
  readonly printed: string;
  readonly reports: readonly (Buffer | undefined)[];
}

/** A driver made the pipeline, and gave these outputs for the job's inputs. */
export interface Executed {
  readonly kind: 'executed';
  readonly outputs: readonly Outputs[];
  /** Whether the device owes the remainder of a negative number. */
  readonly definesRemainders?: boolean;
  readonly layers?: Layers;
}

/** What happened. It says nothing about whose fault that is. */
export type Observation = (Unable | ProgramFailed | DriverFailed | Compiled | Executed | Reported) & {
  /** In a chain, what the links before this one did. */
  readonly earlier?: readonly Compiled[];
  /** The modules that the tool was given in place of the job's. */
  readonly standIns?: readonly Uint32Array[];
};

/** What a reader should be shown: how the target ends, that it does not, that its output is invalid, or what its output computes. */
export type Evidence = 'ending' | 'no-end' | 'validity' | 'meaning';

/** How to see a failure without spvmorph. */
export interface Reproduction {
  /** One shell command, to be run in the finding's folder. */
  readonly command: string;
  /** What it needs beside the module, such as an AmberScript test. */
  readonly files?: Files;
}

export interface ReproductionRequest {
  readonly job: Job;
  readonly configuration: Configuration;
  /** The module's name in the finding's folder. */
  readonly file: string;
  readonly evidence: Evidence;
  /** For another machine: tools go by their names, and a compiler's module is left in `output.spv`. */
  readonly isPortable?: boolean | undefined;
  /** What the module must compute on the job's first inputs. */
  readonly reference: Oracle | undefined;
}

/** What a user sets for one target. */
export interface TargetSettings {
  /** What follows the colon in `--target`: a program, an ICD file, a preset or a command. */
  readonly location?: string | undefined;
  /** The commands of a chain. `location` then only shows them. */
  readonly chain?: readonly string[] | undefined;
  readonly args?: readonly string[] | undefined;
  /** What generation keeps to for it. By default all of SPIR-V. */
  readonly dialect?: DialectName | undefined;
  /** Regular expressions. A failure that matches one is a skip. */
  readonly skip?: readonly string[] | undefined;
  readonly env: Readonly<Record<string, string>>;
  /** The variables of `env` whose values may be written to findings and reports. */
  readonly publicEnv: readonly string[];
  /** Where relative paths start. */
  readonly cwd: string;
  readonly timeMs: number;
  readonly memoryBytes: number;
}

export interface Effort {
  /** The module that they are for. */
  readonly words?: Uint32Array | undefined;
  /** Adds the configurations that most variants go without. */
  readonly isThorough?: boolean | undefined;
  /** Adds many more, for a case that is known to fail somehow. */
  readonly isExhaustive?: boolean | undefined;
  /** For a tool that has passes: every configuration has one of these, which are named without their dashes. */
  readonly aimedAt?: readonly string[] | undefined;
  /** The chance that a pass stays in a list that it is drawn for. 1 where absent. */
  readonly passBias?: Readonly<Record<string, number>> | undefined;
}

/** A compiler or driver. Calls come one at a time, and reject with `CannotStart` if the tool cannot be run at all. */
export interface Target {
  /** Names and versions of the tools involved, one a line. */
  versions(): Promise<string[]>;
  /** The configurations to try on one case. They depend on nothing but the draws and the build, and the first is the plainest. */
  configurations(random: RandomSource, effort?: Effort): Configuration[];
  /** Finds out what this build offers, on a module that it takes. Until then it draws only on what every build has. */
  survey?(job: Job, call: Call): Promise<void>;
  /** Why a campaign cannot be aimed at this pass, if it cannot. */
  objectionTo?(pass: string): string | undefined;
  /** A configuration near the given one, where there are enough for that to be worth it. */
  readonly vary?: ((configuration: Configuration, random: RandomSource, effort: Effort) => Configuration) | undefined;
  /** Whether a word of a configuration that came from elsewhere is one that it is safe to pass on. */
  knows(word: string): Promise<boolean>;
  /** The pass lists that most people run, by name, each in every way that it is run. */
  readonly recipes?: Readonly<Record<string, readonly Configuration[]>>;
  /** For a tool that runs passes one after another: those of a configuration, spelt out, and its other words. */
  passesIn?(configuration: Configuration): Promise<{ options: Configuration; passes: Configuration }>;
  run(job: Job, configuration: Configuration, call: Call): Promise<Observation>;
  /** The smallest configuration that still fails, where there is anything to leave out. */
  minimise?(
    configuration: Configuration,
    stillFails: (candidate: Configuration) => Promise<boolean>,
  ): Promise<Configuration>;
  reproduction(request: ReproductionRequest): Reproduction;
  close?(): Promise<void>;
}
