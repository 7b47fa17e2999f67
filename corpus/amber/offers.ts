// The seeds of an AmberScript: each shader, once for each different set of inputs that the script runs it on.
import { InputError, naming, unlessBadInput } from '../../files/input-error.ts';
import type { Compiled } from '../languages/glslang.ts';
import { NoSeed, type Offer } from '../offer.ts';
import { Playback, type Use } from './playback.ts';
import { withRobustAccess } from './robust-access.ts';
import { Script } from './script.ts';
import { type AmberShader, compileShader } from './shaders.ts';

export const SCRIPT_EXTENSION = /\.amber$/i;
export const SCRIPT_START = /^\s*#!amber/;

export interface Vetting {
  readonly targetEnv: string | undefined;
  /** Throws an `InputError` for an invalid module. */
  vet(words: Uint32Array): void;
}

/** Those of its shaders that give a module, each vetted. */
export function modulesOf(
  { shaders, pipelines, virtualFiles }: Script,
  { targetEnv, vet }: Vetting,
): Map<AmberShader, Compiled> {
  const isValid = (words: Uint32Array): boolean => unlessBadInput(() => vet(words) ?? true) ?? false;
  const modules = new Map<AmberShader, Compiled>();
  for (const shader of shaders.values()) {
    const compiled = compileShader(shader, { virtualFiles, targetEnv, isValid });
    if (!compiled) continue;
    naming(shader.place, () => vet(compiled.words));
    const isRobust = [...pipelines.values()].some(({ robust }) => robust.includes(shader));
    const words = isRobust ? naming(shader.place, () => withRobustAccess(compiled.words)) : compiled.words;
    modules.set(shader, { ...compiled, words });
  }
  return modules;
}

/** What is never run comes first, so the script's last RUN gives the last use. */
function usesOf(script: Script, modules: ReadonlyMap<AmberShader, Compiled>): Use[] {
  const playback = new Playback(script, modules);
  const commands = script.commands.flatMap((command) => (command.kind === 'repeat' ? command.body : command));
  const run = new Set(commands.map((command) => command.kind === 'run' && command.pipeline));
  for (const pipeline of script.pipelines.values())
    if (!run.has(pipeline))
      playback.perform({ kind: 'run', place: pipeline.place, pipeline, work: { kind: 'nothing' } });
  for (const command of script.commands) playback.perform(command);
  const uses = [...playback.uses.values()].flat();
  const unattached = [...modules.keys()].filter((shader) => !uses.some((use) => use.shader === shader));
  const distinct = new Map<string, Use>();
  for (const use of [...unattached.map((shader) => ({ shader, inputs: undefined, notes: [] })), ...uses]) {
    const key = JSON.stringify([use.shader.name, use.inputs]);
    const notes = [...(distinct.get(key)?.notes ?? []), ...use.notes];
    distinct.delete(key);
    distinct.set(key, { ...use, notes });
  }
  return [...distinct.values()];
}

export function offersOfScript(path: string, text: string, vetting: Vetting): Offer[] {
  if (!SCRIPT_START.test(text))
    throw new InputError(`${path}:1: an AmberScript starts with #!amber; VkScript is not read`);
  const script = new Script(path, text);
  const modules = modulesOf(script, vetting);
  const kernels = [...script.shaders.values()]
    .filter(({ language }) => language === 'OPENCL-C')
    .map(({ place, name }) => `${place}: ${name} is OpenCL C, which is not compiled; give clspv's output as SPIRV-ASM`);
  if (modules.size === 0 && kernels.length > 0) throw new InputError(kernels[0]);
  if (modules.size === 0) throw new NoSeed(`${path}: the script has no shader of its own`, 'no shader');
  const uses = usesOf(script, modules);
  return uses.map((use) => {
    const { shader, inputs, notes } = use;
    const { words, sources } = modules.get(shader) as Compiled;
    const kin = uses.filter((other) => other.shader === shader);
    const label = kin.length > 1 ? `${shader.name}.${kin.indexOf(use) + 1}` : shader.name;
    return { label, words, sources: [path, ...sources], inputs, notes: [...kernels, ...notes] };
  });
}
