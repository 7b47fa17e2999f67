// GLSL as people keep it, made acceptable to glslang's Vulkan mode.
import { type Compiled, runGlslang } from './glslang.ts';
import { type SourceText, withoutComments, withPrelude } from './includes.ts';
import { type SourceStage, stageNamed } from './stages.ts';

export const GLSL_VERSION = /^[ \t]*#[ \t]*version[ \t]+(\d+)(?:[ \t]+(\w+))?/m;
const COLOUR = 'spvmorph_FragColor';

/** What only a shader of that stage can hold. The first match counts. */
const SIGNS: readonly (readonly [SourceStage, RegExp])[] = [
  ['mesh', /\b(SetMeshOutputsEXT|max_primitives)\b/],
  ['task', /\bEmitMeshTasksEXT\b/],
  ['comp', /\blocal_size_[xyz](_id)?\b/],
  ['geom', /\bEmit(Stream)?Vertex\b/],
  ['tese', /\bgl_TessCoord\b/],
  ['tesc', /\bgl_(out|TessLevelOuter)\b/],
  ['frag', /\b(gl_Frag(Coord|Color|Depth)|discard)\b/],
  ['vert', /\bgl_Position\b/],
];

export function stageOfPragma(code: string): SourceStage | undefined {
  return stageNamed(/^[ \t]*#[ \t]*pragma[ \t]+shader_stage[ \t]*\([ \t]*(\w+)/m.exec(code)?.[1]);
}

export function stageOfSigns(code: string): SourceStage | undefined {
  return SIGNS.find(([, sign]) => sign.test(code))?.[0];
}

/** The words of GLSL before 1.40 and of ESSL 1.00, as later versions spell them. */
function modernised(text: string, stage: SourceStage): string {
  return text
    .replace(/\b(texture|sample)\b(?!\s*\()/g, '$1_')
    .replace(/\btexture(?:[123]D|Cube)(Proj)?(Lod|Grad)?(?:EXT|ARB)?\b/g, 'texture$1$2')
    .replace(/\battribute\b/g, 'in')
    .replace(/\bvarying\b/g, stage === 'frag' ? 'in' : 'out')
    .replace(/\bgl_Frag(Color\b|Data[ \t]*\[[ \t]*0[ \t]*\])/g, COLOUR);
}

export function compileGlsl(given: readonly SourceText[], stage: SourceStage, targetEnv: string | undefined): Compiled {
  const version = GLSL_VERSION.exec(withoutComments(given[0].text));
  const [directive = '', number, profile] = version ?? [];
  const index = version?.index ?? 0;
  const isEs = profile === 'es' || number === '100';
  const isLegacy = Number(number ?? 0) < 140;
  const [main, ...included] = given
    .with(0, { ...given[0], text: given[0].text.slice(0, index) + given[0].text.slice(index + directive.length) })
    .map((unit) => (isLegacy ? { ...unit, text: modernised(unit.text, stage) } : unit));
  const mentions = (pattern: RegExp): boolean =>
    [main, ...included].some(({ text }) => pattern.test(withoutComments(text)));
  const prelude = [
    // SPIR-V starts at ESSL 3.10, which allows not even a comment before this line.
    isEs ? `#version ${Math.max(Number(number), 310)} es` : isLegacy ? '#version 450' : directive,
    mentions(/^[ \t]*#[ \t]*include\b/m) && '#extension GL_GOOGLE_include_directive : enable',
    mentions(new RegExp(COLOUR)) && `layout(location = 0) out mediump vec4 ${COLOUR};`,
  ].filter((line) => line !== false);
  return runGlslang({ units: [withPrelude(main, prelude), ...included], flags: ['-R', '-S', stage], targetEnv });
}
