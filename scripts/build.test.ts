import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { expect, test } from 'vitest';
import { packagePath } from '../src/files/package-root.ts';

test('the package depends on exactly what its built files import', () => {
  const imported = readdirSync(packagePath('dist'))
    .filter((file) => /\.c?js$/.test(file))
    .flatMap((file) => [
      ...readFileSync(packagePath('dist', file), 'utf8').matchAll(
        /(?:(?:\bimport\b[^;"]*?\bfrom\s*|\bimport\(\s*)"|(?:\((?:import\.meta\.url|bundleUrl)\)|\brequire)\(\s*")([\w-]+)(?:\/[^"]*)?"/g,
      ),
    ])
    .map(([, name]) => name)
    .filter((name) => !builtinModules.includes(name));
  const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  expect([...new Set(imported)].sort()).toEqual(Object.keys(dependencies));
});
