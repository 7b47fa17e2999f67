// A finding as an AmberScript test.
import { InputError } from '../../files/input-error.ts';
import { RELAXATIONS } from '../../spirv/environment.ts';
import { isDriver } from '../../targets/spec.ts';
import { closestTrial, type Trial } from '../../targets/vulkan/amber/closest.ts';
import { featuresLeftOff } from '../../targets/vulkan/amber/features.ts';
import { amberTest } from '../../targets/vulkan/amber/script.ts';
import { passesOf } from './passes.ts';
import { type Exported, notesOn, type Reproducer } from './reproducer.ts';

function caveatsOf({ record, references, seed }: Reproducer, { plan, caveat }: Trial): string[] {
  const { type } = record.targetSpec;
  const leftOff = featuresLeftOff(plan.job.requirements.features);
  const caveats = [
    caveat,
    leftOff.length > 0 && `Amber runs it without enabling ${leftOff.join(', ')}, which the validation layers report.`,
    type !== 'spirv-opt' &&
      !isDriver(type) &&
      'Amber cannot run this compiler, so the script fails only once the shader has been through it.',
    type === 'spirv-opt' &&
      record.kind === 'invalid-output' &&
      'Amber does not validate what the passes make, so leave out -d and let the validation layers do it.',
    type === 'spirv-opt' &&
      plan.capture &&
      'The shader has gained stores that capture its outputs, which may change what the passes do.',
    type === 'vulkan-compile' &&
      "Amber's pipeline is not quite the one that failed. The finding's reduced.c creates that one.",
    record.kind === 'wrong-result' &&
      references[0].hasNegativeRemainders &&
      'Results that depend on the remainder of a negative number go unchecked, as Amber does not enable maintenance8.',
    RELAXATIONS.some((name) => seed.validation[name]) &&
      "The shader is held to relaxed rules, which Amber's validator may not apply.",
  ];
  return caveats.filter((one) => typeof one === 'string');
}

export function exportAmber(reproducer: Reproducer): Exported {
  const { folder, record, words, references } = reproducer;
  const cannot = (cause: string): InputError =>
    new InputError(`${folder}: AmberScript cannot express this finding: ${cause}; try --format vitest`);
  const passes = record.targetSpec.type === 'spirv-opt' ? passesOf(reproducer) : [];
  const repeated = passes.find((pass, at) => passes.indexOf(pass) !== at);
  if (repeated) throw cannot(`it runs ${repeated} twice`);
  const needsResults = record.kind === 'wrong-result';
  const trial = closestTrial(words, references.at(0), needsResults);
  if (typeof trial === 'string') throw cannot(trial);
  const { plan, expectations, isIdle } = trial;
  const caveats = caveatsOf(reproducer, trial);
  const text = amberTest(plan, expectations, { passes, notes: notesOn(reproducer, caveats), isIdle })?.script ?? '';
  if (needsResults && !/^EXPECT /m.test(text))
    throw cannot('none of the results that it can check is the same on every driver');
  return { text, caveats };
}
