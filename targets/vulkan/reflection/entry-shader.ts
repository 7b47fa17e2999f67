// An entry point of any stage, as far as a pipeline depends on it. Its code is not looked into.
import { unsupported } from '../../../interpreter/machine/halt.ts';
import { globalsUsedBy, interfaceOf } from '../../../spirv/call-graph.ts';
import { decorationValue } from '../../../spirv/decorations.ts';
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  Op,
  StorageClass,
} from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { decodeString } from '../../../spirv/strings.ts';
import { pointeeOf } from '../../../spirv/types.ts';
import { blockBytes } from '../block-layout.ts';
import type { InputAttachment, LayoutBinding } from '../job.ts';
import { PIPELINE_STAGES, type PipelineStage, STAGES } from '../stages.ts';
import { defaultOf } from './constants.ts';
import { bindingsOf, inputAttachmentsOf } from './resources.ts';
import { type Varying, varyingOf } from './varyings.ts';

export interface EntryShader {
  readonly module: Module;
  readonly stage: PipelineStage;
  readonly entryPoint: string;
  /** The operands of each of its execution modes. */
  readonly modes: ReadonlyMap<ExecutionMode, readonly number[]>;
  /** 1, 1, 1 for a stage that has no workgroups. */
  readonly workgroupSize: readonly number[];
  /** The global variables that it lists or uses. */
  readonly variables: readonly Instruction[];
  readonly descriptors: readonly LayoutBinding[];
  readonly inputAttachments: readonly InputAttachment[];
  readonly pushConstantSize: number;
  readonly inputs: readonly Varying[];
  readonly outputs: readonly Varying[];
  /** What a task shader hands on, or what a mesh, hit, miss or callable shader is handed. */
  readonly payload: Varying | undefined;
}

const PAYLOADS = [
  StorageClass.TaskPayloadWorkgroupEXT,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.IncomingCallableDataKHR,
];

function workgroupSizeOf(module: Module, modes: EntryShader['modes']): readonly number[] {
  const constant = module.globals
    .toArray()
    .find(
      ({ opcode, id }) =>
        isConstant(opcode) && decorationValue(module, id, Decoration.BuiltIn) === BuiltIn.WorkgroupSize,
    );
  const size = constant
    ? [0, 1, 2].map((axis) => defaultOf(module, constant.id, axis))
    : (modes.get(ExecutionMode.LocalSizeId)?.map((id) => defaultOf(module, id)) ?? modes.get(ExecutionMode.LocalSize));
  return size?.every((extent) => extent > 0) ? size : unsupported('a workgroup with no invocations');
}

/** Throws a `Halt` if no pipeline can be planned for it. */
export function entryShaderOf(module: Module, entry: Instruction): EntryShader {
  const [model, id] = entry.operands;
  const stage =
    PIPELINE_STAGES.find((name) => STAGES[name].model === model) ?? unsupported(`the ${ExecutionModel[model]} stage`);
  const modes = new Map(
    module.executionModes
      .toArray()
      .flatMap(({ operands: [target, mode, ...operands] }) => (target === id ? [[mode, operands] as const] : [])),
  );
  const variables = [...new Set([...interfaceOf(entry), ...globalsUsedBy(module.function(id) as SpirvFunction)])].map(
    (variable) => module.definition(variable) as Instruction,
  );
  if (module.withOpcode(Op.UntypedVariableKHR).length > 0) unsupported('an untyped variable');
  const within = (...classes: StorageClass[]): Instruction[] =>
    variables.filter(({ operands }) => classes.includes(operands[0]));
  const varyingsIn = (...classes: StorageClass[]): Varying[] =>
    within(...classes).map((variable) => varyingOf(module, stage, variable));
  const pushed = within(StorageClass.PushConstant).map(({ typeId }) => blockBytes(module, pointeeOf(module, typeId)));
  return {
    module,
    stage,
    entryPoint: decodeString(entry.operands, 2),
    modes,
    workgroupSize: ['compute', 'task', 'mesh'].includes(stage) ? workgroupSizeOf(module, modes) : [1, 1, 1],
    variables,
    descriptors: bindingsOf(module, variables),
    inputAttachments: inputAttachmentsOf(module, variables),
    pushConstantSize: 4 * Math.ceil(Math.max(0, ...pushed) / 4),
    inputs: varyingsIn(StorageClass.Input),
    outputs: varyingsIn(StorageClass.Output),
    payload: varyingsIn(...PAYLOADS).at(0),
  };
}
