import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';

const built = readdirSync(packagePath('dist'))
  .filter((file) => file.endsWith('.js'))
  .map((file) => readFileSync(packagePath('dist', file), 'utf8'))
  .join('\n');

test('the package depends on exactly what its built files import, and bundles none of it', () => {
  const imported = built.matchAll(
    /(?:^import .*|^} from |\bimport\(|\(import\.meta\.url\)\()"((?:@[\w-]+\/)?[\w.-]+)["/]/gm,
  );
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  expect(new Set([...imported].map(([, name]) => name))).toEqual(
    new Set(Object.keys({ ...dependencies, ...peerDependencies })),
  );
  expect(built).not.toMatch(/^\/\/ node_modules\//m);
});
