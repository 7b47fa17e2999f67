import type { Shader } from '../corpus/shader.ts';
import type { FileContent } from '../files/write.ts';
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';

export const FAILURE_KINDS = ['crash', 'hang', 'error', 'invalid-output', 'wrong-result'] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** Files for a finding's folder, by name. */
export type Files = Readonly<Record<string, FileContent>>;

export interface Failure {
  readonly kind: FailureKind;
  /** The same for every hit of one bug; see signature.ts. */
  readonly signature: string;
  /** Many bugs may share the signature, as with a wrong result, so several hits are shrunk to tell them apart. */
  readonly generic?: boolean;
  readonly log: string;
  /** What the target wrote, pictures and the like. Called only for a failure that is filed. */
  readonly files?: () => Files;
}

/** `skip`: the target lacks something that the module needs, which is no bug. Its reason holds no ids. */
export type Outcome = { readonly kind: 'pass' } | { readonly kind: 'skip'; readonly reason: string } | Failure;

export function isFailure(outcome: Outcome): outcome is Failure {
  return outcome.kind !== 'pass' && outcome.kind !== 'skip';
}

/** One way to use a target, such as a pass list or a back end. */
export type Configuration = readonly string[];

/** A module to try, which should mean what its seed means. */
export interface Subject {
  /** A variant, a candidate while shrinking, or `seed.words` itself. */
  readonly words: Uint32Array;
  /** The same object on every call, so it can key a cache. */
  readonly seed: Shader;
}

export interface Attempt {
  /** Multiplies the time limit. It is above 1 when a hang is being confirmed, and below when one is shrunk. */
  readonly patience?: number | undefined;
  /** Spares the debugger: a silent crash then has only its signal's name for a signature. */
  readonly untraced?: boolean | undefined;
  /** Leaves out the check for wrong results: the module need not mean what its seed means. */
  readonly crashesOnly?: boolean | undefined;
}

/** How to see a failure without spvmorph. */
export interface Reproduction {
  /** One shell command, to be run in the finding's folder. */
  readonly command: string;
  /** What it needs beside the module, such as an AmberScript test. */
  readonly files?: Files;
}

/** What a user sets for one target. */
export interface TargetSettings {
  /** What follows the colon in `--target`: a program, an ICD file or a command. */
  readonly location?: string | undefined;
  readonly args?: readonly string[] | undefined;
  readonly env: Readonly<Record<string, string>>;
  /** Where relative paths start. */
  readonly cwd: string;
  readonly timeMs: number;
  readonly memoryBytes: number;
}

/**
 * A compiler or driver. It only says what happened; the campaign checks the variant and the seed, and confirms.
 * Calls come one at a time. Trouble that is not the target's doing, such as a missing program, is an `InputError`.
 */
export interface Target {
  /** Names and versions of the tools involved, one a line. */
  versions(): Promise<string[]>;
  /** The configurations to try on one variant. They depend on nothing but the draws. */
  configurations(random: RandomSource): Configuration[];
  run(subject: Subject, configuration: Configuration, attempt?: Attempt): Promise<Outcome>;
  /** The smallest configuration that still fails, where there is anything to leave out. */
  minimise?(
    configuration: Configuration,
    stillFails: (candidate: Configuration) => Promise<boolean>,
  ): Promise<Configuration>;
  /** `file` is the module's name in the finding's folder, where the seed is `seed.spv`. */
  reproduction(subject: Subject, configuration: Configuration, file: string, kind: FailureKind): Reproduction;
  close?(): Promise<void>;
}
