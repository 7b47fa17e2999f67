// The contract of a transformation, one step at a time.
import type { Case } from '../case/case.ts';
import { sequenceOf } from '../case/origin.ts';
import { pinnedSeedOf } from '../case/reference.ts';
import { InputError } from '../files/input-error.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { entryFromJson } from '../proto/json-codec.ts';
import type { Step } from '../proto/sequence.ts';
import { bytesOf } from '../spirv/binary.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import { applyStep, checkEntry } from './replayer.ts';

/** An entry of a sequence as the JSON form has it, such as `{ splitBlock: { ... } }`. */
export type TransformationMessage = Readonly<Record<string, unknown>>;

export interface OpenShader {
  /** Whether `apply` would take it. A message that does not fit the schema is an `InputError`. */
  isApplicable(message: TransformationMessage): boolean;
  /** Throws an `InputError` with the reason if the step is refused, or might change what the shader computes. */
  apply(message: TransformationMessage): void;
  /** The module as it now is. */
  readonly binary: Uint8Array;
  /** The steps so far, as the content of a `.transformations` file. */
  readonly transformations: Uint8Array;
}

export function editorFor(start: Case): OpenShader {
  // With the inputs at hand, a false claim about what the seed does on them is caught.
  const context = new Context(pinnedSeedOf(start));
  const steps: Step[] = [];
  return {
    isApplicable(message) {
      const { refusal, hazard } = checkEntry(context, entryFromJson(message));
      return refusal === undefined && hazard === undefined;
    },
    apply(message) {
      const entry = entryFromJson(message);
      const { refusal, hazard, plan } = checkEntry(context, entry);
      if (entry.kind === undefined || refusal !== undefined || hazard !== undefined)
        throw new InputError(`${entry.kind ?? 'the message'} does not apply: ${refusal ?? hazard}`);
      applyStep(context, entry, plan);
      steps.push(entry);
    },
    get binary() {
      return bytesOf(writeModule(context.module).slice());
    },
    get transformations() {
      return encodeSequence(sequenceOf({ ...start, steps }));
    },
  };
}
