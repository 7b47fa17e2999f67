// What the readers of sources, scripts and jobs have in common.
import { InputError } from '../files/input-error.ts';
import type { InputOverrides } from '../interpreter/inputs-json.ts';

/** A module as a file offers it, not yet vetted. */
export interface Offer {
  /** Tells it from the file's others. */
  readonly label: string;
  readonly words: Uint32Array;
  /** The paths of the files that it was made from. */
  readonly sources: readonly string[];
  /** Those that a test gives it. */
  readonly inputs?: InputOverrides | undefined;
  /** What could not be used, each with its file and line. */
  readonly notes?: readonly string[];
}

/** The file gives no seed, though nothing is wrong with it. In a folder it is passed over, for `reason`. */
export class NoSeed extends InputError {
  constructor(
    message: string,
    readonly reason: string,
  ) {
    super(message);
  }
}
