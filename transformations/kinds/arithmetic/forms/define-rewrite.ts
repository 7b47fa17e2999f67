// The kinds that compute the result of an instruction in another way.
import type { TransformationRewrite } from '../../../../proto/messages.generated.ts';
import { isDecorated } from '../../../../spirv/decorations.ts';
import { Op } from '../../../../spirv/enums.generated.ts';
import type { Module } from '../../../../spirv/module.ts';
import { defineTransformation, refuse, type Transformation } from '../../../engine/contract.ts';
import { type Placed, placedDefinition } from '../../../engine/descriptors.ts';
import { hasOnlyRelaxedPrecision } from '../../../shared/values/value-decorations.ts';
import { Draft } from './draft.ts';
import {
  acceptDraft,
  drawForm,
  type Family,
  formNamed,
  isSmallPlainData,
  type KindWith,
  simplerChoices,
  type WithForms,
  type Written,
} from './form-tables.ts';
import { StoredParameters } from './parameters.ts';
import { existingValue, type Value } from './shape.ts';

/** An instruction to be computed in another way. */
export interface Operation {
  readonly instruction: Placed;
  readonly opcode: Op;
  readonly result: Value;
  /** The operands that are values. */
  readonly inputs: readonly Value[];
}

function operationOf(module: Module, instruction: Placed): Operation | undefined {
  const { id, opcode, typeId, idSlots, operands } = instruction;
  if (!isSmallPlainData(module, typeId)) return undefined;
  const inputs: Value[] = [];
  for (const slot of idSlots) {
    const type = module.typeOf(operands[slot]);
    if (type === 0) continue;
    if (!isSmallPlainData(module, type)) return undefined;
    inputs.push(existingValue(module, operands[slot]));
  }
  return { instruction, opcode, result: existingValue(module, id), inputs };
}

/** A kind that computes the result of an instruction with one of the opcodes in another way. The result keeps its id. */
export function defineRewrite<K extends KindWith<TransformationRewrite>>(
  family: Family<K, Operation> & { readonly opcodes: readonly Op[] },
): WithForms<K, Operation> {
  const { kind, summary, weight, forms, opcodes } = family;
  const all = Object.values(forms);
  const transformation = defineTransformation<KindWith<TransformationRewrite>, Written<Placed>>({
    kind,
    summary,
    weight,
    freshIds: ({ freshIds }) => freshIds,

    check(context, { resultId, form: name, parameter, freshIds }) {
      const { module } = context;
      const instruction = placedDefinition(module, resultId);
      const operation = instruction && opcodes.includes(instruction.opcode) && operationOf(module, instruction);
      const form = formNamed(forms, name);
      if (!operation || !form?.suits(operation, module)) return refuse('form-does-not-suit');
      if (!hasOnlyRelaxedPrecision(module, resultId)) return refuse('decorated');
      const draft = new Draft(context, operation.instruction, new StoredParameters(parameter), freshIds);
      return acceptDraft(operation.instruction, draft, form.write(draft, operation));
    },

    apply(context, { site, draft, result }) {
      const { module, edit } = context;
      // A relaxed result is narrowed only at the end, as the values on the way may need every bit.
      const endsWithResult = draft.code.at(-1)?.id === result.id && !isDecorated(module, site.id);
      const last = endsWithResult ? draft.code.pop() : undefined;
      draft.insertBefore(context, site);
      edit.rewrite(site, last?.opcode ?? Op.CopyObject, last?.operands ?? [result.id]);
    },

    propose(proposer) {
      const { module, sites } = proposer;
      let operation: Operation | undefined;
      const instruction = sites.withOpcode(opcodes, (at) => {
        const candidate = operationOf(module, at);
        operation = candidate;
        return candidate && all.some((form) => form.suits(candidate, module)) && hasOnlyRelaxedPrecision(module, at.id);
      });
      const choice = instruction && operation && drawForm(proposer, forms, operation, instruction);
      return instruction && choice && { resultId: instruction.id, ...choice };
    },

    simplify: simplerChoices,
  });
  return Object.assign(transformation as unknown as Transformation<K>, { forms });
}
