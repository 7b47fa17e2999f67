// HLSL names neither its stage nor its entry points, so both are read off the functions' attributes and semantics.
import { type Compiled, runGlslang } from './glslang.ts';
import { type SourceText, withoutComments } from './includes.ts';
import { type SourceStage, stageNamed } from './stages.ts';

export const HLSL_SIGN = /\bSV_\w|\[\s*numthreads|\bcbuffer\b|\bregister[ \t]*\(|\bfloat[234]\b/i;

/** Each class of register counts from 0, and Vulkan has one row of bindings for them all. */
const SHIFTS = ['--hlsl-iomap', '--stb', '100', '--ssb', '200', '--suavb', '300'];

/** The first match counts. */
const ATTRIBUTES: readonly (readonly [SourceStage, RegExp])[] = [
  ['tesc', /\[\s*patchconstantfunc\b/i],
  ['tese', /\[\s*domain\b/i],
  ['geom', /\[\s*maxvertexcount\b/i],
  ['mesh', /\[\s*outputtopology\b/i],
  ['comp', /\[\s*numthreads\b/i],
];

export interface HlslFunction {
  readonly name: string;
  /** Set if it is plainly an entry point. */
  readonly stage: SourceStage | undefined;
}

/** What stands before each outermost brace, and what that brace holds. */
function blocksOf(code: string): { head: string; body: string }[] {
  const blocks: { head: string; body: string }[] = [];
  let [depth, start, opening] = [0, 0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark === '{' && depth++ === 0) opening = index;
    if (mark === '}' && depth > 0 && --depth === 0)
      blocks.push({ head: code.slice(start, opening).trim(), body: code.slice(opening, index) });
    if (depth === 0) start = index + 1;
  }
  return blocks;
}

function stageOf(head: string, outputs: string): SourceStage | undefined {
  return (
    stageNamed(/\[\s*shader\s*\(\s*"(\w+)"/i.exec(head)?.[1]) ??
    ATTRIBUTES.find(([, attribute]) => attribute.test(head))?.[0] ??
    (/:\s*SV_(Target|Depth)/i.test(outputs) ? 'frag' : /:\s*SV_Position/i.test(outputs) ? 'vert' : undefined)
  );
}

/** The functions that no other calls, in their order. `code` has no comments. */
export function uncalledFunctionsOf(code: string): HlslFunction[] {
  const blocks = blocksOf(code.replace(/^[ \t]*#(?:.*\\\n)*.*/gm, ''));
  const structs = new Map(blocks.map(({ head, body }) => [/\bstruct\s+(\w+)/.exec(head)?.[1], body]));
  const called = new Set(blocks.flatMap(({ body }) => body.match(/\b\w+(?=\s*\()/g) ?? []));
  return blocks.flatMap(({ head }) => {
    const signature = head.replace(/\[[^[\]]*\]/g, ' ');
    const [, type, name, parameters, semantic] = /\b(\w+)\s+(\w+)\s*\(([^()]*)\)\s*(:\s*\w+)?$/.exec(signature) ?? [];
    if (!name || called.has(name)) return [];
    const outputs = [type, semantic, ...parameters.split(',').filter((one) => /\b(in)?out\b/.test(one))].join(' ');
    const members = outputs.split(/\W+/).map((word) => structs.get(word) ?? '');
    return { name, stage: stageOf(head, [outputs, ...members].join(' ')) };
  });
}

/** A texture and a sampler may share a binding, as a combined image sampler. */
function registersCollide(code: string): boolean {
  const classes = new Map<string, Set<string>>();
  for (const [, letter, slot, space = '0'] of code.matchAll(
    /\bregister\s*\(\s*([btsu])(\d+)(?:\s*,\s*space(\d+))?/gi,
  )) {
    const place = `${space} ${slot}`;
    classes.set(place, (classes.get(place) ?? new Set()).add(letter.toLowerCase().replace('s', 't')));
  }
  return !/\bvk::binding\b/.test(code) && [...classes.values()].some(({ size }) => size > 1);
}

export function compileHlsl(
  units: readonly SourceText[],
  stage: SourceStage,
  entryPoint: string,
  targetEnv: string | undefined,
): Compiled {
  const code = units.map(({ text }) => withoutComments(text)).join('\n');
  const flags = [
    ...['-D', '-S', stage, '-e', entryPoint],
    ...(registersCollide(code) ? SHIFTS : []),
    ...(/\b(float|u?int)16_t/.test(code) ? ['--hlsl-enable-16bit-types'] : []),
  ];
  return runGlslang({ units, flags, targetEnv, leastMinor: /\b(Wave[A-Z]|QuadRead)\w+\s*\(/.test(code) ? 3 : 0 });
}
