import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bareCaseOf, type GivenSeed } from '../case/reference.ts';
import { Examiner } from '../judge/examiner.ts';
import { type Subject, subjectOf } from '../judge/outcome.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { parseChain, parseTarget, type TargetChoices } from '../targets/spec.ts';
import { scratchFolder } from './cli.ts';
import { validate } from './spirv-tools.ts';

export function examinerFor(target: string | string[], choices?: TargetChoices, validator = validate): Examiner {
  const spec = typeof target === 'string' ? parseTarget(target, choices) : parseChain(target, choices);
  return new Examiner(spec, { validate: validator, signatureRules: [] });
}

/** A module that should compute what `seed` does. */
export function subjectFor(seed: GivenSeed, words = seed.words): Subject {
  return { ...subjectOf(bareCaseOf(seed)), words };
}

/** A program that runs these shell commands. */
export function script(text: string): string {
  const path = join(scratchFolder(), 'tool');
  writeFileSync(path, `#!/bin/sh\nulimit -c 0\n${text}\n`, { mode: 0o755 });
  return path;
}

/** A fragment shader that shows the float `%result`. `%x` is the first of the pixel's `%coordinates`. */
export function subjectShowing(
  body: string,
  { capabilities = '', decorations = '', declarations = '', functions = '', minor = 0 } = {},
): Subject {
  const words = assemble(`; Version: 1.${minor}
    OpCapability Shader
    ${capabilities}
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %place %colour
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %place BuiltIn FragCoord
    OpDecorate %colour Location 1
    ${decorations}
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %in = OpTypePointer Input %vec4
    %out = OpTypePointer Output %float
    %place = OpVariable %in Input
    %colour = OpVariable %out Output
    %one = OpConstant %float 1
    %seven = OpConstant %float 7
    ${declarations}
    %main = OpFunction %void None %action
    %entry = OpLabel
    %coordinates = OpLoad %vec4 %place
    %x = OpCompositeExtract %float %coordinates 0
    ${body}
    OpStore %colour %result
    OpReturn
    OpFunctionEnd
    ${functions}`);
  return subjectFor({ name: 'shader', words, facts: [], validation: { targetEnv: 'vulkan1.3' } });
}
