import { interfaceOf } from '../../spirv/call-graph.ts';
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isConstant } from '../../spirv/opcodes.ts';
import { decodeString } from '../../spirv/strings.ts';
import { extentFieldOf } from '../inputs.ts';
import type { Stage } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import type { Program } from '../machine/program.ts';
import type { StageKind } from '../machine/stage.ts';

export interface EntryPoint {
  readonly kind: StageKind;
  readonly name: string;
  readonly fn: SpirvFunction;
  readonly variables: readonly Id[];
}

export interface WantedEntryPoint {
  readonly stage?: Stage;
  readonly entryPoint?: string;
}

const USUAL_STAGES: readonly Stage[] = ['compute', 'fragment', 'vertex'];

/** The first that fits, of a usual stage if there is one. A translator may rename an entry point, so the only one of the stage fits any name. */
export function findEntryPoint(module: Module, stages: readonly StageKind[], wanted: WantedEntryPoint): EntryPoint {
  if (!module.isShader) unsupported('a kernel');
  const all = module.entryPoints.toArray();
  const candidates = all.flatMap((at) => {
    const [kind, fn] = [stages.find(({ model }) => model === at.operands[0]), module.function(at.operands[1])];
    if (!kind || !fn || kind.name !== (wanted.stage ?? kind.name)) return [];
    return [{ kind, fn, name: decodeString(at.operands, 2), variables: interfaceOf(at) }];
  });
  const named = candidates.filter(({ name }) => name === (wanted.entryPoint ?? name));
  const found = named.find(({ kind }) => USUAL_STAGES.includes(kind.name)) ?? named.at(0);
  if (found || candidates.length === 1) return found ?? candidates[0];
  if (wanted.stage || candidates.length > 0)
    return unsupported('a module without the entry point that the inputs name');
  return unsupported(
    all.length > 0 ? `the ${ExecutionModel[all[0].operands[0]]} stage` : 'a module without an entry point',
  );
}

/** The operands of the mode, if the entry point has it. */
export function modeOf({ fn }: EntryPoint, mode: ExecutionMode): readonly number[] | undefined {
  const modes = fn.module.executionModes.toArray();
  return modes.find(({ operands }) => operands[0] === fn.id && operands[1] === mode)?.operands.slice(2);
}

const MAX_WORKGROUP_SIZE = 1024;

export function workgroupSizeOf(program: Program, entry: EntryPoint): [number, number, number] {
  if (extentFieldOf(entry.kind.name) !== 'workgroups') return [1, 1, 1];
  const { module } = program;
  const constant = module
    .withOpcode(Op.Decorate)
    .find(
      ({ operands: [target, decoration, builtIn] }) =>
        decoration === Decoration.BuiltIn && builtIn === BuiltIn.WorkgroupSize && isConstant(module.opcodeOf(target)),
    );
  const [x, y, z] = constant
    ? [0, 1, 2].map((axis) => program.constantOf(constant.operands[0], axis))
    : (modeOf(entry, ExecutionMode.LocalSizeId)?.map((id) => program.constantOf(id)) ??
      modeOf(entry, ExecutionMode.LocalSize) ?? [0, 0, 0]);
  if (!(x * y * z >= 1 && x * y * z <= MAX_WORKGROUP_SIZE)) unsupported(`a workgroup of ${x * y * z} invocations`);
  return [x, y, z];
}
