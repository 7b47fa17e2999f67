import { InputError } from '../../files/input-error.ts';
import type { Fact } from '../../proto/messages.generated.ts';
import { decodeString } from '../../spirv/strings.ts';
import type { CompiledShader } from '../execute.ts';
import type { Inputs } from '../inputs.ts';
import type { InputOverrides } from '../inputs-json.ts';
import type { ShaderInterface } from '../interface.ts';
import type { Program } from '../machine/program.ts';
import { shaderInterfaceOf, specConstantsOf } from '../reflect.ts';
import { STAGES } from '../stages/list.ts';
import { specConstantsFrom } from './overrides.ts';

/** How a seed is first run. Its interface is read from the same program, so that only one is made. */
export const CAUTIOUS = { tracksRounding: true, opensRemainders: true } as const;

/** What inputs are derived from. */
export interface Brief {
  readonly shader: CompiledShader;
  readonly program: Program;
  readonly interface: ShaderInterface;
  readonly facts: readonly Fact[];
  readonly overrides: InputOverrides;
  readonly specConstants: Inputs['specConstants'];
  /** Whether the overrides give all of every buffer that they name, so that nothing is made up for it. */
  readonly isComplete?: boolean;
}

export function briefFor(shader: CompiledShader, facts: readonly Fact[], overrides: InputOverrides): Brief {
  const { stage, entryPoint } = overrides;
  const entries = shader.module.entryPoints.toArray();
  const names = entries.map(({ operands }) => decodeString(operands, 2));
  if (entryPoint !== undefined && !names.includes(entryPoint))
    throw new InputError(`the shader has no entry point ${entryPoint}`);
  const kind = STAGES.find(({ name }) => name === stage);
  if (kind && !entries.some(({ operands }) => operands[0] === kind.model))
    throw new InputError(`the shader has no entry point of the ${stage} stage`);
  const declared = specConstantsOf(shader.executableFor({ stage, entryPoint }, CAUTIOUS).program);
  const specConstants = specConstantsFrom(overrides, declared);
  const { program } = shader.executableFor({ stage, entryPoint, specConstants }, CAUTIOUS);
  return { shader, program, facts, overrides, specConstants, interface: shaderInterfaceOf(program) };
}
