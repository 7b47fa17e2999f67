// The source of the transformations as syntax trees.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type ESTree, parseAst } from 'vite';

export type Node = ESTree.Node;

export interface Source {
  readonly path: string;
  readonly text: string;
  readonly program: ESTree.Program;
}

/** A stretch of source text. */
export interface Site {
  readonly path: string;
  readonly start: number;
  readonly end: number;
  /** `file:line: text`, for a report. */
  readonly label: string;
}

/** The TypeScript files in a folder, or the file itself. */
export function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return path.endsWith('.ts') ? [path] : [];
  return readdirSync(path).flatMap((name) => filesAt(join(path, name)));
}

export const isTestFile = (path: string): boolean => path.endsWith('.test.ts');

export function readSource(path: string): Source {
  const text = readFileSync(path, 'utf8');
  return { path, text, program: parseAst(text, { lang: 'ts' }) };
}

export function siteOf({ path, text }: Source, { start, end }: Node): Site {
  const line = text.slice(0, start).split('\n').length;
  const file = path.slice(path.lastIndexOf('transformations'));
  return { path, start, end, label: `${file}:${line}: ${text.slice(start, end).replace(/\s+/g, ' ')}` };
}

/** The node and all below it, but for what lies inside one that `enters` turns down. */
export function* nodesIn(node: Node, enters: (node: Node) => boolean = () => true): Generator<Node> {
  yield node;
  if (!enters(node)) return;
  for (const child of Object.values(node).flat()) if (child?.type) yield* nodesIn(child, enters);
}

/** The arguments of a call of the named function, or none. */
export const argumentsOf = (node: Node, name: string): readonly Node[] =>
  node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === name
    ? node.arguments
    : [];

/** Makes each site, which may hold others, the last argument of a call whose text up to there `opening` gives. */
export function wrapSites<S extends Site>(text: string, sites: readonly S[], opening: (site: S) => string): string {
  const insertions = sites.flatMap((site) => [
    { at: site.start, order: -site.end, text: opening(site) },
    { at: site.end, order: 0, text: ')' },
  ]);
  insertions.sort((a, b) => b.at - a.at || b.order - a.order);
  return insertions.reduce((whole, { at, text }) => whole.slice(0, at) + text + whole.slice(at), text);
}
