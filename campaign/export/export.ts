// Turns a finding into a regression test.
import { readFileSync } from 'node:fs';
import { InputError } from '../../files/input-error.ts';
import { checkOutputPath, refusal, statOf } from '../../files/output-guard.ts';
import { STANDARD_STREAM } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import { parseTarget, type TargetSpec } from '../../targets/spec.ts';
import { listFindings } from '../findings/record.ts';
import { exportAmber } from './amber.ts';
import { type Exported, type Reproducer, readReproducer } from './reproducer.ts';
import { exportSpirvTools } from './spirv-tools.ts';
import { exportVitest } from './vitest-file.ts';

export const EXPORT_FORMATS = ['amber', 'spirv-tools', 'vitest'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

type Exporter = (reproducer: Reproducer, target: TargetSpec | undefined) => Exported | Promise<Exported>;
const EXPORTERS: Readonly<Record<ExportFormat, Exporter>> = {
  amber: exportAmber,
  'spirv-tools': exportSpirvTools,
  vitest: exportVitest,
};

export interface ExportRequest {
  readonly finding: string;
  readonly format: ExportFormat;
  readonly output: string;
  /** As for `--target`. */
  readonly target?: string | undefined;
  readonly overwrite?: boolean | undefined;
}

/** Any file may be the user's, as a test is there to be edited. One that already is this test loses nothing. */
function wouldLose(path: string, text: string): boolean {
  const stats = statOf(path);
  if (!stats?.isFile()) return false;
  return Number(stats.size) !== Buffer.byteLength(text) || readFileSync(path, 'utf8') !== text;
}

/** Writes the test, and answers what its user must know about it. */
export async function exportFinding(request: ExportRequest): Promise<readonly string[]> {
  const { finding, format, output, target, overwrite } = request;
  if (format === 'amber' && target !== undefined)
    throw new InputError('--target means nothing to --format amber, as Amber chooses its own driver');
  const folders = listFindings(finding);
  if (folders.length !== 1)
    throw new InputError(`${finding}: it holds ${folders.length} findings; name the folder of one`);
  const reproducer = readReproducer(folders[0]);
  const isFile = output !== STANDARD_STREAM;
  if (isFile) checkOutputPath(output, { mayReplaceInput: overwrite });
  const { text, caveats } = await EXPORTERS[format](reproducer, target === undefined ? undefined : parseTarget(target));
  if (isFile && !overwrite && wouldLose(output, text)) throw refusal(output, 'a file that is there');
  writeAtomically(output, text);
  return caveats;
}
