import type { Entry } from '../proto/sequence.ts';
import type { ReplayOptions } from '../replay/replayer.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { requireValidator, type Validate } from '../spirv/validator/validator.ts';
import { writeModule } from '../spirv/write-module.ts';
import { FaultFound } from './command.ts';

let validator: Validate | undefined;

/** For `--validate`: runs spirv-val after each step of a replay. */
export function validateEachStep(entries: readonly Entry[], validation: ValidationOptions): ReplayOptions['afterStep'] {
  validator ??= requireValidator('--validate', { inProcess: true });
  const validate = validator;
  return ({ module }, index) => {
    const complaint = validate(writeModule(module), validation);
    if (complaint)
      throw new FaultFound(`the module is invalid after entry ${index} (${entries[index].kind}): ${complaint}`);
  };
}
