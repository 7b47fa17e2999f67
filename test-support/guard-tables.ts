// Tests each guard of a kind by one small change to a step that applies.
import { expect, test } from 'vitest';
import type { Fact } from '../proto/messages.generated.ts';
import { writeModule } from '../spirv/write-module.ts';
import type { Transformation } from '../transformations/engine/contract.ts';
import { contextOf, expectHazard, expectRefusal } from './fixture.ts';
import { linesOf, sketch } from './sketch.ts';
import { validate } from './spirv-tools.ts';

/**
 * Lines for the sketch, fields for the message, or both. A line takes the place of one that starts with the same two
 * words, or after a `-` removes it. Other lines go where the sketch has `...`, or else last.
 */
type Change = string | object | [string, object];

interface GuardTable {
  /** A sketch; see sketch.ts. */
  readonly given: string;
  /** It applies to the sketch with no hazard. A string such as '%int' stands for that id. */
  readonly message: object;
  readonly facts?: readonly Fact[];
  readonly accepted?: readonly Change[];
  readonly refusals?: Readonly<Record<string, readonly Change[]>>;
  readonly hazards?: Readonly<Record<string, readonly Change[]>>;
}

const NAME = /"%(\w+)"/g;
const startOf = (line: string) => line.replace(/^-/, '').split(' ', 2).join(' ');

function changedLines(given: string, change: string): string[] {
  const lines = linesOf(given.includes('...') ? given : `${given}; ...`);
  const added: string[] = [];
  for (const line of linesOf(change)) {
    const at = lines.findIndex((old) => startOf(old) === startOf(line));
    if (at < 0) added.push(line);
    else lines[at] = line.startsWith('-') ? '' : line;
  }
  return lines.flatMap((line) => (line === '...' ? added : line || []));
}

function expectAccepted(kind: Transformation, message, given): void {
  const context = contextOf(given);
  const { refusal, hazard, plan } = kind.check(context, message);
  expect({ refusal, hazard }).toEqual({ refusal: undefined, hazard: undefined });
  kind.apply(context, plan, message);
  expect(validate(writeModule(context.module), context.validation), 'the module after the step').toBeUndefined();
}

export function testGuards(kind: Transformation, table: GuardTable): void {
  const add = (title: string, change: Change, expectVerdict, reason?: string) => {
    const parts = [change].flat();
    const lines = parts.find((part) => typeof part === 'string') ?? '';
    const fields = parts.find((part) => typeof part === 'object');
    test(`${title}: ${lines} ${fields ? JSON.stringify(fields) : ''}`, () => {
      const json = JSON.stringify({ ...table.message, ...fields });
      const names = [...json.matchAll(NAME)].map(([, name]) => `%${name}`);
      const given = sketch([...changedLines(table.given, lines), ...names], table.facts);
      expectVerdict(kind, JSON.parse(json.replace(NAME, (_, name) => `${given.id(name)}`)), given, reason);
    });
  };
  for (const change of ['', ...(table.accepted ?? [])]) add('accepts', change, expectAccepted);
  for (const [reason, changes] of Object.entries(table.refusals ?? {}))
    for (const change of changes) add(`refuses ${reason}`, change, expectRefusal, reason);
  for (const [reason, changes] of Object.entries(table.hazards ?? {}))
    for (const change of changes) add(`hazard ${reason}`, change, expectHazard, reason);
}
