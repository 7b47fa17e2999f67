// The SHADER command, and the modules that it stands for.
import { join } from 'node:path';
import { InputError, naming } from '../../files/input-error.ts';
import { readBytes } from '../../files/read.ts';
import { wordsOf } from '../../spirv/binary.ts';
import { newestMinorVersionOf } from '../../spirv/environment.ts';
import { versionWord } from '../../spirv/module.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { minorVersionOf } from '../../spirv/version.ts';
import { compileGlsl } from '../languages/glsl.ts';
import { type Compiled, MINOR_VERSIONS } from '../languages/glslang.ts';
import { compileHlsl } from '../languages/hlsl.ts';
import { type SourceText, sourceTextOf, unitsOf, type VirtualFiles } from '../languages/includes.ts';
import { type SourceStage, stageNamed } from '../languages/stages.ts';
import { takePath } from './buffers.ts';
import type { Words } from './words.ts';

const LANGUAGES = ['GLSL', 'HLSL', 'SPIRV-ASM', 'SPIRV-HEX', 'SPIRV-BIN', 'OPENCL-C', 'PASSTHROUGH'] as const;

export interface AmberShader {
  readonly name: string;
  readonly place: string;
  /** Undefined for a module of several stages. */
  readonly stage: SourceStage | undefined;
  readonly language: (typeof LANGUAGES)[number];
  readonly targetEnv: string | undefined;
  readonly source: SourceText;
}

export interface Surroundings {
  readonly virtualFiles: VirtualFiles;
  /** For a shader that names none. */
  readonly targetEnv: string | undefined;
  isValid(words: Uint32Array): boolean;
}

export function readStage(words: Words): SourceStage {
  const stage = stageNamed(words.peek());
  if (!stage) throw words.unexpected('a type of shader');
  words.take('a type of shader');
  return stage;
}

/** What follows `SHADER`. */
export function readShaderCommand(words: Words, virtualFiles: VirtualFiles): AmberShader {
  const { place, path } = words;
  const stage = words.takeIf('multi') ? undefined : readStage(words);
  const name = words.take("the shader's name");
  const language = LANGUAGES.find((word) => words.takeIf(word));
  if (!language) throw words.unexpected(LANGUAGES.join(', '));
  const targetEnv = words.takeIf('TARGET_ENV') ? words.take('an environment') : undefined;
  if (targetEnv !== undefined) naming(place, () => newestMinorVersionOf(targetEnv));
  const shader = { name, place, stage, language, targetEnv };
  if (language === 'PASSTHROUGH') return { ...shader, source: { path, firstLine: 1, text: '' } };
  if (words.takeIf('VIRTUAL_FILE')) {
    const file = words.take('the name of a file');
    const source = virtualFiles.get(join(file));
    if (!source) throw words.fault(`there is no virtual file ${file}`);
    return { ...shader, source };
  }
  if (!words.takeIf('FILE')) return { ...shader, source: words.rawText() };
  const file = takePath(words);
  return { ...shader, source: naming(place, () => sourceTextOf(file)) };
}

/** Amber goes by TARGET_ENV or by its command line. In place of that we have the comment, and what is valid. */
function assembled({ source, targetEnv: own }: AmberShader, { targetEnv, isValid }: Surroundings): Uint32Array {
  const text = '\n'.repeat(source.firstLine - 1) + source.text;
  const words = naming(source.path, () => assemble(text, { keepNumericIds: true, targetEnv: targetEnv ?? 'spv1.0' }));
  const inVersion = (minor: number): Uint32Array => words.with(1, versionWord(minor));
  if (own) return inVersion(newestMinorVersionOf(own));
  const newer = MINOR_VERSIONS.filter((minor) => minor > minorVersionOf(words)).map(inVersion);
  return [words, ...newer].find(isValid) ?? words;
}

function bytesOfHex(text: string): Uint8Array {
  const digits = text.match(/\S+/g) ?? [];
  const stray = digits.find((word) => !/^(0x)?[\da-f]{1,2}$/i.test(word));
  if (stray) throw new InputError(`${stray.slice(0, 40)} is no byte in hexadecimal`);
  return Uint8Array.from(digits, (word) => parseInt(word, 16));
}

/** It does what Amber's own vertex shader does. */
export function passThroughModule(): Uint32Array {
  return assemble(`OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %given %position
    OpDecorate %given Location 0
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vector = OpTypeVector %float 4
    %to_input = OpTypePointer Input %vector
    %to_output = OpTypePointer Output %vector
    %given = OpVariable %to_input Input
    %position = OpVariable %to_output Output
    %main = OpFunction %void None %action
    %entry = OpLabel
    %value = OpLoad %vector %given
    OpStore %position %value
    OpReturn
    OpFunctionEnd`);
}

/** Undefined for Amber's own pass-through shader, and for OpenCL C. */
export function compileShader(shader: AmberShader, surroundings: Surroundings): Compiled | undefined {
  const { language, source, stage, place } = shader;
  const sources = [source.path];
  if (language === 'PASSTHROUGH' || language === 'OPENCL-C') return undefined;
  if (language === 'SPIRV-ASM') return { sources, words: assembled(shader, surroundings) };
  if (language === 'SPIRV-BIN') return { sources: [], words: naming(place, () => wordsOf(readBytes(source.path))) };
  if (language === 'SPIRV-HEX') return { sources, words: naming(place, () => wordsOf(bytesOfHex(source.text))) };
  if (!stage) throw new InputError(`${place}: a multi shader cannot be ${language}`);
  const units = unitsOf(source, surroundings.virtualFiles);
  const targetEnv = shader.targetEnv ?? surroundings.targetEnv;
  return language === 'GLSL' ? compileGlsl(units, stage, targetEnv) : compileHlsl(units, stage, 'main', targetEnv);
}
