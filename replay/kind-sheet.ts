// All that there is to say about one kind of transformation.
import { readdirSync, readFileSync } from 'node:fs';
import { type Change, diffChars } from 'diff';
import protobuf from 'protobufjs';
import type { Seed } from '../case/seed.ts';
import { InputError } from '../files/input-error.ts';
import { packagePath } from '../files/package-root.ts';
import { FIRST_OWN_NUMBER, infoOf, type Kind } from '../proto/schema.ts';
import { readModule } from '../spirv/read-module.ts';
import { Context } from '../transformations/engine/context.ts';
import type { Transformation } from '../transformations/engine/contract.ts';
import { Builder } from '../transformations/engine/generation/builder.ts';
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';
import { transformations } from '../transformations/registry.ts';
import { snakeCase } from './describe.ts';

const MOST_SUGGESTIONS = 5;
const TRIES_PER_SEED = 3;

export interface FieldSheet {
  readonly name: string;
  readonly type: string;
  readonly repeated: boolean;
  /** Whether spirv-fuzz knows the field. */
  readonly portable: boolean;
  readonly comment: string | undefined;
}

/** Hyphens may stand for underscores, and the JSON form's name will do. */
export function transformationNamed(given: string): Transformation {
  const name = (/[_-]/.test(given) ? given.toLowerCase() : snakeCase(given)).replaceAll('-', '_').replace(/^_/, '');
  const found = transformations.find(({ kind }) => kind.replaceAll('_', '') === name.replaceAll('_', ''));
  if (found) return found;
  // People leave out whole words, so a letter that is missing counts for little.
  const costOf = ({ added, removed, count }: Change): number => (removed ? count : added ? count / 4 : 0);
  const distanceTo = (kind: string): number =>
    kind.includes(name) ? 0 : diffChars(name, kind).reduce((sum, part) => sum + costOf(part), 0);
  const near = transformations
    .map(({ kind }) => ({ kind, distance: distanceTo(kind) }))
    .filter(({ distance }) => distance <= name.length / 3)
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MOST_SUGGESTIONS);
  const hint =
    near.length > 0 ? `did you mean ${near.map(({ kind }) => kind).join(', ')}?` : '`spvmorph list` names them';
  throw new InputError(`there is no transformation "${given}"; ${hint}`);
}

/** Comments are only in the schema's text. */
export function messageSheetOf(kind: Kind): { comment: string | undefined; fields: FieldSheet[] } {
  const root = new protobuf.Root();
  for (const file of readdirSync(packagePath('proto', 'schema')))
    protobuf.parse(readFileSync(packagePath('proto', 'schema', file), 'utf8'), root, { alternateCommentMode: true });
  const { type, number } = infoOf(kind);
  const message = root.lookupType(type);
  const commentOf = ({ comment }: protobuf.ReflectionObject): string | undefined => comment?.replace(/\s+/g, ' ');
  const fields = message.fieldsArray.map((field) => ({
    name: snakeCase(field.name),
    type: field.type,
    repeated: field.repeated,
    portable: number < FIRST_OWN_NUMBER && field.id < FIRST_OWN_NUMBER,
    comment: commentOf(field),
  }));
  return { comment: commentOf(message), fields };
}

/** The kinds that it takes steps of to prepare its own, commonest first. Only its proposer knows, so that is tried. */
export function enablersOf(transformation: Transformation, seeds: readonly Seed[], random: RandomSource): Kind[] {
  const donors = seeds.map(({ words }) => readModule(words));
  const counts = new Map<Kind, number>();
  for (const seed of seeds) {
    const builder = new Builder(new Context(seed), random, { donors });
    for (let tries = 0; tries < TRIES_PER_SEED; tries++) if (builder.attempt(transformation, false)) break;
    if (builder.steps.at(-1)?.kind !== transformation.kind) continue;
    for (const kind of new Set(builder.steps.map((step) => step.kind))) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  counts.delete(transformation.kind);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([kind]) => kind);
}
