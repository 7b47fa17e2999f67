import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { statement, value, variable } from '../../../spirv/build.ts';
import { functionsReaching } from '../../../spirv/call-graph.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { findPointerType } from '../../../spirv/types.ts';
import { isPassableData } from '../../compat/type-choices.ts';
import { findZeroConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { PROMISES, promiseHazard } from '../../shared/calls/function-control.ts';
import {
  changeableParameter,
  linkageHazard,
  mayBecomeValue,
  updateFunctionType,
} from '../../shared/calls/signature.ts';
import { contentHazard, declareVariable } from '../../shared/pointers/variables.ts';
import { canBeRerouted, drawParameter } from './call-sites.ts';

/**
 * Passes a value through a new Private variable instead of a parameter.
 *
 * Meaning is preserved: each caller stores the value right before the call, and the callee loads it first thing.
 */
export const replaceParameterWithGlobal = defineTransformation({
  kind: 'replace_parameter_with_global',
  summary: 'Passes an argument through a Private variable.',
  weight: 3,
  freshIds: ({ functionTypeFreshId, globalVariableFreshId }) => [functionTypeFreshId, globalVariableFreshId],

  check(context, { functionTypeFreshId, parameterId, globalVariableFreshId }) {
    const { module } = context;
    const parameter = changeableParameter(module, parameterId);
    if (!parameter) return refuse('not-a-changeable-parameter');
    const { definition, fn } = parameter;
    const type = definition.typeId;
    if (!isPassableData(module, type) || !mayBecomeValue(module, parameterId)) return refuse('unsupported-parameter');
    const zero = findZeroConstant(context, type);
    const pointerType = findPointerType(module, StorageClass.Private, type);
    if (!zero || !pointerType) return refuse('no-type-or-initialiser');
    if (!module.areFresh([functionTypeFreshId, globalVariableFreshId])) return refuse('id-in-use');
    const global = variable(pointerType, globalVariableFreshId, StorageClass.Private, zero);
    return accept({ parameter, global }, linkageHazard(fn) ?? promiseHazard(fn, true) ?? contentHazard(module, type));
  },

  apply(context, { parameter: { definition, fn, index }, global }, { functionTypeFreshId }) {
    const { edit, facts } = context;
    declareVariable(context, global);
    edit.remove(definition);
    edit.insertBefore(firstInsertionPoint(fn.entry), value(Op.Load, definition.typeId, definition.id, global.id));
    for (const call of fn.calls) {
      edit.insertBefore(call, statement(Op.Store, global.id, call.operands[index + 1]));
      edit.setOperands(call, call.operands.toSpliced(index + 1, 1));
    }
    updateFunctionType(edit, fn, () => functionTypeFreshId);
    if (facts.isIrrelevant(definition.id)) facts.markPointeeIrrelevant(global.id);
  },

  propose(proposer) {
    const { module, supply, take, fresh } = proposer;
    if (!module.isShader) return undefined;
    const parameter = drawParameter(proposer, (at) => canBeRerouted(module, at));
    if (!parameter) return undefined;
    for (const { id: functionId, definition } of functionsReaching(parameter.fn)) {
      const [control] = definition.operands;
      if (control & PROMISES) take('set_function_control', { functionId, functionControl: control & ~PROMISES });
    }
    const { id, typeId } = parameter.definition;
    supply.zero(typeId);
    supply.pointerType(StorageClass.Private, typeId);
    return { functionTypeFreshId: fresh(), parameterId: id, globalVariableFreshId: fresh() };
  },
});
