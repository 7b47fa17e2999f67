// The shaders of a GLSL or HLSL file.
import { InputError } from '../../files/input-error.ts';
import { NoSeed, type Offer } from '../offer.ts';
import { compileGlsl, GLSL_VERSION, stageOfPragma, stageOfSigns } from './glsl.ts';
import { compileHlsl, HLSL_SIGN, uncalledFunctionsOf } from './hlsl.ts';
import { type SourceText, unitsOf, withoutComments } from './includes.ts';
import { type SourceStage, stageOfLastWord, stageOfSuffix } from './stages.ts';

const noEntryPoint = (path: string): NoSeed =>
  new NoSeed(`${path}: it has no entry point, so it is no shader by itself`, 'no entry point');

const unknownStage = (path: string, language: string): InputError =>
  new InputError(
    `${path}: its stage is unknown; name it as in NAME.frag.${language}, or add \`#pragma shader_stage(fragment)\``,
  );

function hlslEntryPoints(path: string, code: string, stated?: SourceStage): { name: string; stage: SourceStage }[] {
  const functions = uncalledFunctionsOf(code);
  const evident = functions.flatMap(({ name, stage }) => (stage && stage === (stated ?? stage) ? { name, stage } : []));
  // A macro may hide the entry point from us.
  const hasMain = /\bmain\s*\(/.test(code);
  if (evident.length > 0 && !(stated && hasMain)) return evident;
  const name = hasMain ? 'main' : stated && functions.length === 1 ? functions[0].name : undefined;
  if (name === undefined) throw noEntryPoint(path);
  const stage = stated ?? stageOfLastWord(path);
  if (!stage) throw unknownStage(path, 'hlsl');
  return [{ name, stage }];
}

export function offersOfSource(source: SourceText, targetEnv: string | undefined): Offer[] {
  const { path } = source;
  const units = unitsOf(source);
  const code = units.map(({ text }) => withoutComments(text)).join('\n');
  const stated = stageOfPragma(code) ?? stageOfSuffix(path);
  // HLSL is also kept under GLSL's suffixes.
  if (/\.hlsl$/i.test(path) || (!/\.glsl$/i.test(path) && !GLSL_VERSION.test(code) && HLSL_SIGN.test(code)))
    return hlslEntryPoints(path, code, stated).map(({ name, stage }) => ({
      label: name,
      ...compileHlsl(units, stage, name, targetEnv),
    }));
  // Its `main` may be in a file that was not found, which glslang will say.
  const isWhole = /\bmain\s*\(/.test(code) || (stated && GLSL_VERSION.test(code) && /#[ \t]*include\b/.test(code));
  if (!isWhole) throw noEntryPoint(path);
  const stage = stated ?? stageOfSigns(code) ?? stageOfLastWord(path);
  if (!stage) throw unknownStage(path, 'glsl');
  return [{ label: 'main', ...compileGlsl(units, stage, targetEnv) }];
}
