import { readFileSync } from 'node:fs';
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
