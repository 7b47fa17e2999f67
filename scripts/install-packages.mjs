// Runs `npm ci` unless node_modules already has what the lock file asks for. It needs nothing but Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined);

const isStale = Object.entries(read('package-lock.json').packages).some(
  ([folder, { version, optional, devOptional }]) =>
    folder !== '' && !optional && !devOptional && read(`${folder}/package.json`)?.version !== version,
);
if (isStale) {
  console.error('Installing packages with `npm ci`.');
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund';
  process.exitCode = spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1;
}
