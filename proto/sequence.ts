import type { Messages, SequenceOrigin } from './messages.generated.ts';
import { FIRST_OWN_NUMBER, infoOf, type Kind } from './schema.ts';

/** One entry of a sequence. */
export interface Step<K extends Kind = Kind> {
  readonly kind: K;
  readonly message: Messages[K];
}

/** An entry that this version cannot read. It is skipped, and reported. */
interface UnknownStep {
  readonly kind: undefined;
  /** What the file calls it, for the report. */
  readonly label: string;
}

export type Entry = Step | UnknownStep;

export interface Sequence {
  readonly entries: readonly Entry[];
  /** Absent in spirv-fuzz's files. */
  readonly origin?: SequenceOrigin | undefined;
}

/** A sequence that can be written. */
export interface StepSequence extends Sequence {
  readonly entries: readonly Step[];
}

/** The newest version of `SequenceOrigin` and of the meaning of our own kinds. */
export const SEQUENCE_FORMAT_VERSION = 1;

/** Whether spirv-fuzz reads the step as we do: its kind is theirs, and no field of ours is set. */
export function isPortable({ kind, message }: Step): boolean {
  const { number, ownFields } = infoOf(kind);
  if (number >= FIRST_OWN_NUMBER) return false;
  for (let at = 0; at < ownFields.length; at++) if (isSet(Reflect.get(message, ownFields[at]))) return false;
  return true;
}

function isSet(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}
