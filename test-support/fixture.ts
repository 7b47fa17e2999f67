// Before-and-after modules for the tests of one kind.
import { expect } from 'vitest';
import type { Seed } from '../case/seed.ts';
import type {
  Fact,
  IdUseDescriptor,
  InstructionDescriptor,
  Messages,
  UInt32Pair,
} from '../proto/messages.generated.ts';
import type { Kind } from '../proto/schema.ts';
import { decodeInstructions } from '../spirv/binary.ts';
import type { Op } from '../spirv/enums.generated.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { opcodeName } from '../spirv/grammar.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import type { Transformation } from '../transformations/engine/contract.ts';
import { assembleText, validate } from './spirv-tools.ts';

/**
 * The parts of a module in assembly. A line that starts with `+` is only in the module after the step, and one
 * with `-` only in that before it. Numeric ids are kept; use those below 500, as names get ids from there on.
 */
interface FixtureParts {
  /** The whole module, with a `; Version: 1.N` comment, in place of the other texts. */
  readonly module?: string;
  readonly stage?: 'Fragment' | 'GLCompute' | 'Vertex';
  /** `1.3` by default. */
  readonly version?: string;
  /** Capabilities, extensions and imports. */
  readonly header?: string;
  /** Names and decorations. */
  readonly annotations?: string;
  /** They follow the common types and constants. */
  readonly globals?: string;
  /** The blocks of `%main`. */
  readonly body?: string;
  /** They follow `%main`. */
  readonly functions?: string;
  readonly facts?: readonly Fact[];
  readonly validation?: ValidationOptions;
  /** Where overflow ids start; none by default. */
  readonly overflowFrom?: number;
}

interface Fixture {
  readonly before: Seed;
  readonly after: Uint32Array;
  readonly overflowFrom: number;
  /** The id behind `%name`. */
  id(name: string): number;
  /** One line an instruction, for a readable comparison. */
  listing(words: Uint32Array): string;
}

const FIRST_NAMED_ID = 500;
const COMMON_GLOBALS = `
  %void = OpTypeVoid
  %void_fn = OpTypeFunction %void
  %bool = OpTypeBool
  %int = OpTypeInt 32 1
  %uint = OpTypeInt 32 0
  %float = OpTypeFloat 32
  %int_ptr = OpTypePointer Function %int
  %true = OpConstantTrue %bool
  %false = OpConstantFalse %bool
  %int_0 = OpConstant %int 0
  %int_1 = OpConstant %int 1
  %int_2 = OpConstant %int 2
  %uint_0 = OpConstant %uint 0
  %uint_1 = OpConstant %uint 1
  %float_0 = OpConstant %float 0
  %float_1 = OpConstant %float 1`;
const MODES = {
  Fragment: 'OpExecutionMode %main OriginUpperLeft',
  GLCompute: 'OpExecutionMode %main LocalSize 1 1 1',
  Vertex: '',
};

function moduleText({
  stage = 'Fragment',
  version = '1.3',
  body = '%1 = OpLabel\nOpReturn',
  ...parts
}: FixtureParts): string {
  return (
    parts.module ??
    [
      `; Version: ${version}`,
      'OpCapability Shader',
      parts.header,
      'OpMemoryModel Logical GLSL450',
      `OpEntryPoint ${stage} %main "main"`,
      MODES[stage],
      parts.annotations,
      COMMON_GLOBALS,
      parts.globals,
      '%main = OpFunction %void None %void_fn',
      body,
      'OpFunctionEnd',
      parts.functions,
    ].join('\n')
  );
}

export function fixture(parts: FixtureParts): Fixture {
  const ids = new Map<string, number>();
  const text = moduleText(parts).replace(/%([a-zA-Z_]\w*)/g, (_, name: string) => {
    if (!ids.has(name)) ids.set(name, FIRST_NAMED_ID + ids.size);
    return `%${ids.get(name)}`;
  });
  const names = new Map([...ids].map(([name, id]) => [id, `%${name}`]));
  const side = (dropped: RegExp) => assembleText(text.replace(dropped, '').replace(/^\s*[+-]/gm, ''));
  return {
    before: { words: side(/^\s*\+.*$/gm), facts: parts.facts ?? [], validation: parts.validation ?? {} },
    get after() {
      return side(/^\s*-.*$/gm);
    },
    overflowFrom: parts.overflowFrom ?? 0,
    id(name) {
      const id = ids.get(name);
      if (id === undefined) throw new Error(`the fixture has no %${name}`);
      return id;
    },
    listing(words) {
      const lines = [`version ${words[1].toString(16)}`];
      decodeInstructions(words, ({ opcode, typeId, id, operands }) => {
        const spelt = [...(typeId ? [typeId] : []), ...operands].map((word) => names.get(word) ?? word);
        lines.push(`${id ? `${names.get(id) ?? id} = ` : ''}${opcodeName(opcode)} ${spelt.join(' ')}`);
      });
      return lines.join('\n');
    },
  };
}

export function at(base: number, opcode: Op, skipped = 0): InstructionDescriptor {
  return { baseInstructionResultId: base, targetInstructionOpcode: opcode, numOpcodesToIgnore: skipped };
}

export function useAt(
  id: number,
  enclosingInstruction: InstructionDescriptor,
  inOperandIndex: number,
): IdUseDescriptor {
  return { idOfInterest: id, enclosingInstruction, inOperandIndex };
}

export function pairs(map: Readonly<Record<number, number>>): UInt32Pair[] {
  return Object.entries(map).map(([first, second]) => ({ first: Number(first), second }));
}

/** The module before the step, which must be valid, with its facts. */
export function contextOf({ before, overflowFrom }: Fixture): Context {
  expect(validate(before.words, before.validation), 'the module before the step').toBeUndefined();
  const context = new Context(before);
  expect(context.ignoredFacts, 'ignored facts').toEqual([]);
  context.overflow.startAt(overflowFrom);
  return context;
}

/** The step applies without a hazard and gives exactly the module after it. Answers the context, for its facts. */
export function expectRewrite<K extends Kind>(kind: Transformation<K>, message: Messages[K], given: Fixture): Context {
  const context = contextOf(given);
  const { refusal, hazard, plan } = kind.check(context, message);
  expect({ refusal, hazard }).toEqual({ refusal: undefined, hazard: undefined });
  kind.apply(context, plan, message);
  const words = writeModule(context.module);
  expect(given.listing(words)).toBe(given.listing(given.after));
  expect(validate(words, context.validation), 'the module after the step').toBeUndefined();
  return context;
}

export function expectRefusal<K extends Kind>(
  kind: Transformation<K>,
  message: Messages[K],
  given: Fixture,
  reason: string,
): void {
  expect(kind.check(contextOf(given), message).refusal).toBe(reason);
}

export function expectHazard<K extends Kind>(
  kind: Transformation<K>,
  message: Messages[K],
  given: Fixture,
  reason: string,
): void {
  const { refusal, hazard } = kind.check(contextOf(given), message);
  expect({ refusal, hazard }).toEqual({ refusal: undefined, hazard: reason });
}
