// Values that are known to us but not to the compiler: functions of an input that come out the same for every input.

import { variable } from '../../../../spirv/build.ts';
import { interfaceOf } from '../../../../spirv/call-graph.ts';
import { decorationValue, hasDecoration } from '../../../../spirv/decorations.ts';
import { BuiltIn, Decoration, ExecutionModel, Op, StorageClass } from '../../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../../spirv/function.ts';
import type { Id, Instruction } from '../../../../spirv/instruction.ts';
import type { Module } from '../../../../spirv/module.ts';
import { pointeeOf, storageClassOf } from '../../../../spirv/types.ts';
import { promiseHazard } from '../../../shared/calls/function-control.ts';
import type { Draft } from './draft.ts';
import { floatShape, intShape, type Shape, shapeOf, type Value, valueWith } from './shape.ts';

const ID = intShape(32, false, 3);
const COMPUTE_BUILT_INS: readonly (readonly [BuiltIn, Shape])[] = [
  [BuiltIn.GlobalInvocationId, ID],
  [BuiltIn.LocalInvocationId, ID],
  [BuiltIn.WorkgroupId, ID],
  [BuiltIn.LocalInvocationIndex, intShape()],
];
/** Those that any shader of the stage may read, at no cost to its meaning. */
const BUILT_INS = new Map<ExecutionModel, readonly (readonly [BuiltIn, Shape])[]>([
  [ExecutionModel.Fragment, [[BuiltIn.FragCoord, floatShape(32, 4)]]],
  [
    ExecutionModel.Vertex,
    [
      [BuiltIn.VertexIndex, intShape(32, true)],
      [BuiltIn.InstanceIndex, intShape(32, true)],
    ],
  ],
  [ExecutionModel.GLCompute, COMPUTE_BUILT_INS],
]);

/** The entry point, if every function is in its stage, and this one has not promised to read no memory. */
function soleEntryPoint({ context: { module, validation }, anchor }: Draft): Instruction | undefined {
  if (module.entryPoints.size !== 1 || !module.isShader || validation.targetEnv?.startsWith('opengl')) return undefined;
  return promiseHazard(anchor.fn as SpirvFunction, false) ? undefined : module.entryPoints.first;
}

function loadableShape(module: Module, input: Id): Shape | undefined {
  const type = module.typeOf(input);
  if (storageClassOf(module, type) !== StorageClass.Input) return undefined;
  const shape = shapeOf(module, pointeeOf(module, type));
  return shape.width === 32 ? shape : undefined;
}

function loadBuiltIn(draft: Draft, entryPoint: Instruction): Value | undefined {
  const { module, edit } = draft.context;
  const candidates = BUILT_INS.get(entryPoint.operands[0]);
  if (!candidates) return undefined;
  const [builtIn, usualShape] = draft.oneOf(candidates);
  const pointerType = draft.declarations.global(Op.TypePointer, 0, [
    StorageClass.Input,
    draft.declarations.type(usualShape),
  ]);
  const freshId = draft.nextId();
  const known = interfaceOf(entryPoint).find((id) => decorationValue(module, id, Decoration.BuiltIn) === builtIn);
  if (known !== undefined) {
    const shape = loadableShape(module, known);
    return shape && draft.write(Op.Load, shape, known);
  }
  draft.edits.push(() => {
    edit.addGlobal(variable(pointerType, freshId, StorageClass.Input));
    edit.decorate(freshId, Decoration.BuiltIn, builtIn);
    edit.appendOperands(entryPoint, freshId);
  });
  return draft.write(Op.Load, usualShape, freshId);
}

/** An input that the shader loads already. A first use could turn on sample shading, or read what nothing supplies. */
function loadInput(draft: Draft, entryPoint: Instruction): Value | undefined {
  const { module } = draft.context;
  const input = interfaceOf(entryPoint).find(
    (id) =>
      loadableShape(module, id) &&
      hasDecoration(module, id, Decoration.Location) &&
      module.usersOf(id).some(({ opcode }) => opcode === Op.Load),
  );
  return input === undefined ? undefined : draft.write(Op.Load, loadableShape(module, input) as Shape, input);
}

/** An unsigned word from a built-in or an input. Failing those, it is a specialisation constant. */
export function unknownWord(draft: Draft): Value {
  draft.unknown ??= readUnknownWord(draft);
  return draft.unknown;
}

function readUnknownWord(draft: Draft): Value {
  const entryPoint = soleEntryPoint(draft);
  const wantsInput = draft.flag();
  const lane = draft.parameters.below(4);
  const loaded = entryPoint && ((wantsInput && loadInput(draft, entryPoint)) || loadBuiltIn(draft, entryPoint));
  if (loaded) return draft.cast(draft.lane(loaded, lane % loaded.lanes), intShape());
  return valueWith(draft.declarations.constant(intShape(), [lane], true), intShape());
}

/** An unsigned zero: of two numbers in a row, one is even. */
export function opaqueZero(draft: Draft): Value {
  const word = unknownWord(draft);
  return draft.apply(Op.BitwiseAnd, draft.apply(Op.IMul, word, draft.apply(Op.IAdd, word, 1)), 1);
}

export function opaqueTruth(draft: Draft, truth: boolean): Value {
  return draft.apply(truth ? Op.IEqual : Op.INotEqual, opaqueZero(draft), 0);
}
