import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { findFiles } from '../files/folders.ts';
import { packagePath } from '../files/package-root.ts';

test('the package depends on exactly what its source imports', () => {
  const [, ...folders] = JSON.parse(readFileSync(packagePath('tsconfig.json'), 'utf8')).include;
  const sources = folders.flatMap((folder) => findFiles(packagePath(folder), /(?<!\.test)\.ts$/));
  const imported = sources.flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/^(?:import|export|\}).* from '((?:@[\w-]+\/)?\w[\w.-]*)['/]/gm)].map(
      ([, name]) => name,
    ),
  );
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  // The build brings in these two.
  expect(new Set([...imported, 'fast-check-4', 'string-width'])).toEqual(
    new Set(Object.keys({ ...dependencies, ...peerDependencies })),
  );
});

test('the benchmarks import only what exists', async () => {
  const entryPoints = findFiles(packagePath('bench'), /(?<!\.test)\.ts$/);
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', outdir: 'unused' } as const;
  await expect(build({ ...options, entryPoints, write: false, logLevel: 'silent' })).resolves.toMatchObject({
    errors: [],
  });
});
