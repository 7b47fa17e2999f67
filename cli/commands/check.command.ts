import { basename } from 'node:path';
import { settingsOf } from '../../campaign/config.ts';
import { type GivenCase, givenCaseOf } from '../../campaign/given-cases.ts';
import { readBatchList } from '../../case/batch-list.ts';
import { packCase } from '../../case/packing.ts';
import { listShaders } from '../../corpus/shader.ts';
import { InputError, naming } from '../../files/input-error.ts';
import type { ValidationOptions } from '../../spirv/environment.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { judgingFlags, machineFlags, signaturesOf } from '../campaign-flags.ts';
import { defineCommand } from '../command.ts';
import { anySeedFlag, jsonFlag, textFlag, validationFlags, validationOf } from '../flags.ts';
import { openSequence, openShader } from '../inputs.ts';
import { runFromCommandLine } from '../running-campaigns.ts';

interface Entry {
  readonly seed: string;
  readonly case?: string | undefined;
}

function open(entry: Entry, validation: ValidationOptions, anySeed: boolean | undefined): GivenCase {
  const shader = openShader(entry.seed, validation);
  const opened = entry.case === undefined ? undefined : openSequence(entry.case, shader, anySeed);
  const start = opened?.start ?? shader.bareCase();
  const name = entry.case === undefined ? shader.name : `${shader.name} with ${basename(entry.case)}`;
  const named = { ...start, seed: { ...start.seed, name } };
  return naming(entry.case ?? entry.seed, () =>
    givenCaseOf(named, opened?.sequence.entries ?? [], requireValidator('check')),
  );
}

const { redis: _, ...localFlags } = machineFlags;

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', { type: 'string', describe: 'A .spv or .spvasm file, or a folder of them' })
      .positional('sequence', { type: 'string', describe: 'A sequence for it, binary or JSON' })
      .options({
        ...localFlags,
        batch: textFlag('A JSON array of {"seed", "case"} paths, as for replay'),
        out: textFlag('The folder for findings and reports'),
        ...judgingFlags,
        ...anySeedFlag,
        ...jsonFlag,
        ...validationFlags,
      })
      .example('$0 crash.spv --target spirv-opt --out out', 'A module that someone sent')
      .example('$0 --batch archive/list.json --target spirv-opt --out out', 'An archive, as a regression suite'),

  run(flags) {
    const { shader, sequence, batch, anySeed } = flags;
    if ((shader === undefined) === (batch === undefined))
      throw new InputError('give a shader, a shader and its sequence, or --batch LIST.json');
    const settings = settingsOf({ ...flags, signatures: signaturesOf(flags) });
    const seeds = shader === undefined ? [] : sequence === undefined ? listShaders(shader) : [shader];
    const entries = batch === undefined ? seeds.map((seed) => ({ seed, case: sequence })) : readBatchList(batch);
    if (entries.length === 0) throw new InputError(`${batch ?? shader}: it holds nothing to check`);
    return runFromCommandLine(settings, flags, () => {
      const unread: string[] = [];
      const cases = entries.flatMap((entry) => {
        try {
          return open(entry, validationOf(settings), anySeed);
        } catch (error) {
          if (!(error instanceof InputError) || entries.length === 1) throw error;
          unread.push(error.message);
          return [];
        }
      });
      if (cases.length === 0) throw new InputError(`none of the cases can be checked; the first: ${unread[0]}`);
      const notes = cases.flatMap((given) => given.notes);
      return { cases: cases.map((given) => packCase(given.case)), notes, unread, budget: { runs: cases.length } };
    });
  },
});
