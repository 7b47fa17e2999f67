import { dirname, resolve, sep } from 'node:path';

/** For each shader, its name with as many of its folders as it takes to tell it from the others. */
export function distinctNames(shaders: readonly { readonly path: string; readonly name: string }[]): string[] {
  const parts = shaders.map(({ path, name }) => resolve(dirname(path), name).split(sep));
  const names = parts.map((folders) => folders[folders.length - 1]);
  for (let depth = 2; ; depth++) {
    const holders = new Map<string, Set<string>>();
    for (const [at, name] of names.entries())
      holders.set(name, (holders.get(name) ?? new Set()).add(parts[at].join(sep)));
    const shared = names.flatMap((name, at) => ((holders.get(name)?.size ?? 0) > 1 ? at : []));
    if (shared.length === 0) return names;
    for (const at of shared) names[at] = parts[at].slice(-depth).join('/');
  }
}
