import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { expect, test } from 'vitest';
import { packagePath } from '../src/files/package-root.ts';

test('the package depends on exactly what its built files import', () => {
  const imported = readdirSync(packagePath('dist'))
    .filter((file) => file.endsWith('.js'))
    .flatMap((file) => [
      ...readFileSync(packagePath('dist', file), 'utf8').matchAll(
        /(?:^(?:import|\}) .*from |\bimport\()"([^"./:]+)(?:\/[^"]*)?"/gm,
      ),
    ])
    .map(([, name]) => name)
    .filter((name) => !builtinModules.includes(name));
  const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  // zod's code is bundled, but the library's type declarations refer to it.
  expect([...new Set([...imported, 'zod'])].sort()).toEqual(Object.keys(dependencies));
});
