// `npm start`: a one-minute campaign against spirv-opt, on the built-in corpus. Arguments after `--` go to `spvmorph campaign`.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { CAMPAIGN_TOOLS, installTools } from './install-tools.ts';

if (!installTools(CAMPAIGN_TOOLS)) process.exit(2);
const given = process.argv.slice(2);
const unless = (flags: RegExp, ...words: string[]): string[] => (given.some((word) => flags.test(word)) ? [] : words);
const folder = join('campaign-out', new Date().toISOString().slice(0, 19).replaceAll(':', '-'));
const words = [
  'campaign',
  ...unless(/^--(target|config)(=|$)/, '--target', 'spirv-opt'),
  ...unless(/^--(time|runs)(=|$)/, '--time', '1m'),
  ...unless(/^--out(=|$)/, '--out', folder),
  '--exit-zero',
  ...given,
];
console.error(`+ spvmorph ${words.join(' ')}`);
const campaign = spawn(process.execPath, [packagePath('dist', 'spvmorph.cjs'), ...words], { stdio: 'inherit' });
// Ctrl-C reaches the campaign by itself, which then writes its summary.
process.on('SIGINT', () => {}).on('SIGTERM', () => campaign.kill());
campaign.on('exit', (status) => process.exit(status ?? 1));
