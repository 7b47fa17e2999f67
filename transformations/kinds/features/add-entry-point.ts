import { statement, value } from '../../../spirv/build.ts';
import { interfaceOf } from '../../../spirv/call-graph.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, ExecutionModel, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { decodeString, encodeString } from '../../../spirv/strings.ts';
import { pointeeOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

const MODELS: readonly ExecutionModel[] = [ExecutionModel.Vertex, ExecutionModel.Fragment, ExecutionModel.GLCompute];
const MAX_ENTRY_POINTS = 4;

/**
 * Adds an entry point with the stage, interface and execution modes of another: one more name for the same function,
 * or an empty function that later steps may fill. Meaning is preserved: it comes last, and no pipeline names it.
 */
export const addEntryPoint = defineTransformation({
  kind: 'add_entry_point',
  summary: 'Adds an entry point that no pipeline uses.',
  weight: 1,
  freshIds: ({ freshFunctionId, freshLabelId }) => [freshFunctionId, freshLabelId],

  check({ module }, { modelFunctionId, name, freshFunctionId, freshLabelId }) {
    const entryPoints = module.entryPoints.toArray();
    const starting = entryPoints.filter(({ operands }) => operands[1] === modelFunctionId);
    const [model] = starting;
    if (
      !model ||
      !starting.every(({ operands }) => operands[0] === model.operands[0] && MODELS.includes(operands[0]))
    ) {
      return refuse('no-such-entry-point');
    }
    if (!/^[a-z]\w{0,63}$/.test(name) || name === 'main') return refuse('not-a-plain-name');
    if (entryPoints.some(({ operands }) => decodeString(operands, 2) === name)) return refuse('name-in-use');
    const isAlias = freshFunctionId === 0 && freshLabelId === 0;
    // spirv-val counts such a block once for each name of the function, and allows one.
    if (isAlias && listsBuiltInBlock(module, model)) return refuse('lists-built-in-block');
    return isAlias || module.areFresh([freshFunctionId, freshLabelId]) ? accept(model) : refuse('id-in-use');
  },

  apply({ module, edit }, model, { modelFunctionId, name, freshFunctionId, freshLabelId }) {
    if (freshFunctionId !== 0) {
      const { returnType, functionType } = module.function(modelFunctionId) as SpirvFunction;
      const fn = edit.insertFunction(value(Op.Function, returnType, freshFunctionId, 0, functionType));
      edit.append(edit.appendBlock(fn, freshLabelId), statement(Op.Return));
      for (const { opcode, operands } of module.executionModes.toArray()) {
        if (operands[0] === modelFunctionId)
          edit.insert(module.executionModes, statement(opcode, ...operands.with(0, fn.id)));
      }
    }
    const operands = [
      model.operands[0],
      freshFunctionId || modelFunctionId,
      ...encodeString(name),
      ...interfaceOf(model),
    ];
    edit.insert(module.entryPoints, statement(Op.EntryPoint, ...operands));
  },

  propose({ module, choose, fresh }) {
    const { size } = module.entryPoints;
    if (size === 0 || size >= MAX_ENTRY_POINTS) return undefined;
    const model = choose.oneOf(module.withOpcode(Op.EntryPoint));
    const isAlias = choose.chance(0.4) && !listsBuiltInBlock(module, model);
    return {
      modelFunctionId: model.operands[1],
      name: `entry${size}`,
      freshFunctionId: isAlias ? 0 : fresh(),
      freshLabelId: isAlias ? 0 : fresh(),
    };
  },

  followUp({ recommend }, { freshLabelId }) {
    if (freshLabelId !== 0) recommend(['function_call', 'add_dead_block'], freshLabelId);
  },
});

function listsBuiltInBlock(module: Module, entryPoint: Instruction): boolean {
  return interfaceOf(entryPoint).some((id) =>
    hasDecoration(module, pointeeOf(module, module.typeOf(id)), Decoration.BuiltIn),
  );
}
