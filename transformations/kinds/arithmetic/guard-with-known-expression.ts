import type { ExpressionNode } from '../../../proto/messages.generated.ts';
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { opcodeNamed } from '../../../spirv/grammar.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { useDescriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { mayAddCapabilities } from '../../shared/types/new-capabilities.ts';
import { capabilityFor, type Literal } from './forms/declarations.ts';
import { applyDetour, checkDetour, drawDetourSite } from './forms/define-detour.ts';
import { Draft } from './forms/draft.ts';
import { evaluateExpression, type Known, LEAVES, shapeNamed, TYPE_NAMES } from './forms/expression.ts';
import { acceptDraft, idsFor } from './forms/form-tables.ts';
import { ExpressionGrower } from './forms/grow-expression.ts';
import { opaqueTruth, opaqueZero } from './forms/opaque.ts';
import { StoredParameters } from './forms/parameters.ts';
import {
  boolShape,
  existingValue,
  isBool,
  isFloat,
  isInt,
  isScalarOrVector,
  isVector,
  type Shape,
  type Value,
  valueWith,
} from './forms/shape.ts';

/** What a float becomes if the expression is folded wrongly. */
const WRONG_FLOAT = 0.6875;
const NO_PARAMETERS: readonly number[] = [];

/**
 * Writes an expression of constants whose value we know, and lets a use keep its value only if the expression comes
 * out right. Some leaves are hidden from the compiler, so that its rules for partly constant expressions run too.
 * A wrong fold then becomes a wrong result. Expressions with undefined or imprecise results are refused.
 */
export const guardWithKnownExpression = defineTransformation({
  kind: 'guard_with_known_expression',
  summary: 'Makes a value depend on an expression of constants with a known result.',
  weight: 10,
  freshIds: ({ freshIds }) => freshIds,

  check(context, { idUseDescriptor, lanes, node, freshIds }) {
    const { module } = context;
    const verdict = checkDetour(module, idUseDescriptor);
    if (verdict.refusal !== undefined) return verdict;
    const site = verdict.plan;
    const x = existingValue(module, site.id);
    if (!isScalarOrVector(x)) return refuse('not-a-scalar-or-vector');
    const values = evaluateExpression(node, lanes);
    if (!values || (!module.isShader && values.some(({ shape }) => shape.signed)))
      return refuse('expression-has-no-value');
    const draft = new Draft(context, site.anchor, new StoredParameters(NO_PARAMETERS), freshIds);
    return acceptDraft(site, draft, guard(draft, x, node, values));
  },

  apply: applyDetour,

  propose(proposer) {
    const { context, module, choose } = proposer;
    const site = drawDetourSite(proposer, isScalarOrVector);
    if (!site) return undefined;
    const lanes = choose.chance(0.6) ? 1 : choose.between(2, 4);
    const grower = new ExpressionGrower(
      choose,
      lanes,
      drawTypes(proposer),
      (name) => module.isShader || isInEveryModule(name),
    );
    grower.grow();
    const trial = new Draft(context, site.anchor, new StoredParameters(NO_PARAMETERS));
    guard(trial, existingValue(module, site.id), grower.nodes, grower.values);
    const freshIds = idsFor(proposer, trial);
    return freshIds && { idUseDescriptor: useDescriptorOf(site.user, site.slot), lanes, node: grower.nodes, freshIds };
  },

  *simplify(message) {
    const { node, lanes } = message;
    for (const [at, { operand }] of node.slice(0, -1).entries())
      if (operand.length > 0) yield { ...message, node: node.slice(0, at + 1) };
    if (lanes > 1) yield { ...message, lanes: 1 };
    if (node.some(({ operation }) => operation === 'Opaque'))
      yield {
        ...message,
        node: node.map((old) => (old.operation === 'Opaque' ? { ...old, operation: 'SpecConstant' } : old)),
      };
  },
});

function isInEveryModule(operation: string): boolean {
  return opcodeNamed(operation) !== undefined && !/^Bit(Count|Reverse)/.test(operation);
}

function drawTypes(proposer: Proposer): string[] {
  const { module, choose } = proposer;
  const mayAdd = module.isShader && mayAddCapabilities(proposer) && choose.chance();
  return TYPE_NAMES.filter((name) => {
    const shape = shapeNamed(name) as Shape;
    const capability = capabilityFor(shape);
    return (module.isShader || !shape.signed) && (capability === undefined || mayAdd || module.declares(capability));
  });
}

function literalsOf({ shape, lanes }: Known): Literal[] {
  return lanes.map(({ u, f }) => (isFloat(shape) ? f : u));
}

function writeLeaf(draft: Draft, operation: string, known: Known): Value {
  const { shape } = known;
  if (operation === 'ConstantNull') return draft.blank(Op.ConstantNull, shape);
  const constant = valueWith(
    draft.declarations.constant(shape, literalsOf(known), operation === 'SpecConstant'),
    shape,
  );
  if (operation !== 'Opaque') return constant;
  if (isBool(shape)) return draft.apply(Op.LogicalEqual, draft.splat(opaqueTruth(draft, true), shape.lanes), constant);
  // No rule merges a constant under these operations with the constants around it.
  const zero = draft.splat(opaqueZero(draft), shape.lanes);
  if (isFloat(shape)) return draft.glsl(Glsl.Fma, [draft.convert(Op.ConvertUToF, shape, zero), constant, constant]);
  return draft.apply(Op.ShiftRightLogical, constant, zero);
}

function guard(draft: Draft, x: Value, nodes: readonly ExpressionNode[], values: readonly Known[]): Value {
  const written: Value[] = [];
  for (const [at, { operation, operand }] of nodes.entries()) {
    const { shape } = values[at];
    const inputs = operand.map((earlier) => written[earlier]);
    const opcode = opcodeNamed(operation);
    if (LEAVES.includes(operation)) written.push(writeLeaf(draft, operation, values[at]));
    else if (opcode !== undefined) written.push(draft.convert(opcode, shape, ...inputs));
    else written.push(draft.glsl(Glsl[operation as keyof typeof Glsl], inputs, shape));
  }
  const root = written[written.length - 1];
  const expected = draft.constant(root, literalsOf(values[values.length - 1]));
  const agrees = draft.apply(isBool(root) ? Op.LogicalEqual : isInt(root) ? Op.IEqual : Op.FOrdEqual, root, expected);
  const isRight = isVector(agrees) && agrees.lanes !== x.lanes ? draft.convert(Op.All, boolShape(), agrees) : agrees;
  if (isFloat(x)) return draft.select(isRight, x, WRONG_FLOAT);
  return draft.select(isRight, x, isBool(x) ? draft.apply(Op.LogicalNot, x) : draft.apply(Op.BitwiseXor, x, 1));
}
