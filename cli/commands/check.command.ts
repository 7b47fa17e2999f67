import { basename } from 'node:path';
import { settingsOf } from '../../campaign/config.ts';
import { type GivenCase, givenCaseOf } from '../../campaign/given-cases.ts';
import { isFiledIn } from '../../campaign/state/folder.ts';
import { type BatchEntry, readBatchList } from '../../case/batch-list.ts';
import { packCase } from '../../case/packing.ts';
import { isInside } from '../../files/folders.ts';
import { InputError, naming } from '../../files/input-error.ts';
import type { ValidationOptions } from '../../spirv/environment.ts';
import { requireValidator } from '../../spirv/validator/validator.ts';
import { judgingFlags, machineFlags, signaturesOf } from '../campaign-flags.ts';
import { defineCommand } from '../command.ts';
import { anySeedFlag, jsonFlag, SHADER_FORMS, textFlag, validationFlags, validationOf } from '../flags.ts';
import { type OpenedShader, openPath, openSequence, openShader, showRemarks } from '../inputs.ts';
import { runFromCommandLine } from '../running-campaigns.ts';

function caseOf(shader: OpenedShader, sequencePath?: string, anySeed?: boolean): GivenCase {
  const opened = sequencePath === undefined ? undefined : openSequence(sequencePath, shader, anySeed);
  const start = opened?.start ?? shader.bareCase();
  const name = sequencePath === undefined ? shader.name : `${start.seed.name} with ${basename(sequencePath)}`;
  const named = { ...start, seed: { ...start.seed, name } };
  return naming(sequencePath ?? shader.path, () =>
    givenCaseOf(named, opened?.sequence.entries ?? [], requireValidator('check')),
  );
}

interface Archive {
  readonly cases: readonly GivenCase[];
  /** Why some could not be read. */
  readonly unread: readonly string[];
}

function openEntries(
  entries: readonly BatchEntry[],
  validation: ValidationOptions,
  anySeed: boolean | undefined,
): Archive {
  const unread: string[] = [];
  const cases = entries.flatMap((entry) => {
    try {
      return caseOf(openShader(entry.seed, validation, { isForSequence: true }), entry.case, anySeed);
    } catch (error) {
      if (!(error instanceof InputError) || entries.length === 1) throw error;
      unread.push(error.message);
      return [];
    }
  });
  return { cases, unread };
}

function openSeeds(path: string, validation: ValidationOptions, out: string): Archive {
  const found = openPath(path, validation, { isIgnored: (file) => !isInside(path, out) && isFiledIn(out, file) });
  showRemarks(found);
  return { cases: found.shaders.map((shader) => caseOf(shader)), unread: found.broken.map(({ message }) => message) };
}

const { redis: _, ...localFlags } = machineFlags;

export default defineCommand({
  options: (parser) =>
    parser
      .positional('shader', { type: 'string', describe: `${SHADER_FORMS}; or a folder of them` })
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
    const given = (batch ?? shader) as string;
    const entries =
      batch !== undefined
        ? readBatchList(batch)
        : sequence !== undefined
          ? [{ seed: given, case: sequence }]
          : undefined;
    return runFromCommandLine(settings, flags, (out) => {
      const validation = validationOf(settings);
      const { cases, unread } = entries ? openEntries(entries, validation, anySeed) : openSeeds(given, validation, out);
      if (cases.length + unread.length === 0) throw new InputError(`${given}: it holds nothing to check`);
      if (cases.length === 0) throw new InputError(`none of the cases can be checked; the first: ${unread[0]}`);
      const notes = cases.flatMap((one) => one.notes);
      return { cases: cases.map((one) => packCase(one.case)), notes, unread, budget: { runs: cases.length } };
    });
  },
});
