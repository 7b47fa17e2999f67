// Small modules written in one line. `;` parts the lines, which find their own sections, and the names of
// sketch-names.ts declare themselves. The code starts at label %10 and ends with %99. Besides assembly, a line may be:
//   version 1.4, stage Fragment   by default, it is a compute shader of SPIR-V 1.3
//   option relaxStructStore, target opengl4.5   how it is validated
//   irrelevant %1, irrelevant-pointee %1, synonyms %1 %2, livesafe %helper   facts
//   dead block, unreachable block   what follows stands in such a block, labelled %20
//   %name   declares the name and no more
// With an OpFunctionParameter, the code is that of %helper, which nothing calls.
import type { Fact } from '../proto/messages.generated.ts';
import { Op } from '../spirv/enums.generated.ts';
import { at, fixture } from './fixture.ts';
import { declarationOf } from './sketch-names.ts';

/** Where a step may add code after all of a sketch's own. */
export const END = at(99, Op.Undef);

const STAGES = {
  GLCompute: 'OpCapability Shader; OpExecutionMode %main LocalSize 1 1 1',
  Fragment: 'OpCapability Shader; OpExecutionMode %main OriginUpperLeft',
  Vertex: 'OpCapability Shader',
  TessellationControl: 'OpCapability Tessellation',
  MeshEXT: `OpCapability MeshShadingEXT; OpExtension "SPV_EXT_mesh_shader"; OpExecutionMode %main OutputPoints
    OpExecutionMode %main OutputVertices 1 OpExecutionMode %main OutputPrimitivesEXT 1`,
  AnyHitKHR: 'OpCapability RayTracingKHR; OpExtension "SPV_KHR_ray_tracing"',
  ClosestHitKHR: 'OpCapability RayTracingKHR; OpExtension "SPV_KHR_ray_tracing"',
  Kernel: 'OpCapability Kernel; OpCapability Addresses; OpMemoryModel Physical32 OpenCL',
};
const BLOCKS = {
  'dead block':
    'OpSelectionMerge %90 None OpBranchConditional %false %20 %90 %90 = OpLabel OpReturn %20 = OpLabel; dead %20',
  'unreachable block': 'OpReturn %20 = OpLabel',
};
const datum = (object) => ({ object, index: [] });
const FACTS = {
  dead: (blockId) => ({ blockIsDeadFact: { blockId } }),
  irrelevant: (resultId) => ({ idIsIrrelevant: { resultId } }),
  'irrelevant-pointee': (pointerId) => ({ pointeeValueIsIrrelevantFact: { pointerId } }),
  livesafe: (functionId) => ({ functionIsLivesafeFact: { functionId } }),
  synonyms: (a, b) => ({ dataSynonymFact: { data1: datum(a), data2: datum(b) } }),
};
const GLOBAL = /^%(undef|debug)_\w+ =|^%\w+ = Op(Type|Constant|SpecConstant|Variable \S+ (?!Function))/;

export const linesOf = (text: string): string[] => text.split(';').flatMap((line) => line.trim() || []);
const namesIn = (text: string): string[] => text.match(/%\w+/g) ?? [];

function withDeclarations(given: readonly string[]): string[] {
  const lines = [...given];
  for (const line of lines) {
    for (const name of namesIn(line))
      if (!lines.some((other) => other.includes(`${name} =`))) lines.push(...linesOf(declarationOf(name.slice(1))));
  }
  return lines;
}

function inOrderOfUse(globals: readonly string[]): string[] {
  const sorted = new Set<string>();
  const add = (line: string) => {
    const used = namesIn(line).slice(1);
    for (const other of globals) if (!sorted.has(other) && used.includes(namesIn(other)[0])) add(other);
    sorted.add(line);
  };
  for (const line of globals) add(line);
  return [...sorted];
}

export function sketch(given: readonly string[], otherFacts: readonly Fact[] = []) {
  const setting = (name: string) => given.findLast((line) => line.startsWith(`${name} `))?.split(' ')[1];
  const [version, stage] = [setting('version') ?? '1.3', setting('stage') ?? 'GLCompute'];
  let lines = withDeclarations([
    ...linesOf(`OpMemoryModel Logical GLSL450; %main = OpFunction %void None %void_fn; ${STAGES[stage]}`),
    ...given.flatMap((line) => linesOf(BLOCKS[line] ?? line)),
    '%99 = OpUndef %uint',
  ]);
  const take = (pattern: RegExp): string[] => {
    const taken = lines.filter((line) => pattern.test(line));
    lines = lines.filter((line) => !pattern.test(line));
    return taken;
  };
  const remarks = take(/^([a-z]|%\w+$)/);
  const globals = inOrderOfUse(take(GLOBAL));
  const listed = globals.filter((line) => (version < '1.4' ? /OpVariable \S+ (In|Out)put/ : /OpVariable/).test(line));
  const parameters = take(/^%\w+ = OpFunctionParameter/);
  const entryPoints = take(/^OpEntryPoint/);
  const module = [
    `; Version: ${version}`,
    ...new Set([/^OpCapability/, /^OpExtension/, /OpExtInstImport/].flatMap(take)),
    take(/^OpMemoryModel/).at(-1),
    entryPoints.join('\n') || `OpEntryPoint ${stage} %main "main" ${listed.map((line) => namesIn(line)[0]).join(' ')}`,
    ...[/^OpExecutionMode/, /OpString/, /^OpName/, /^Op(Member|Group)?Decorat|OpDecorationGroup/].flatMap(take),
    ...globals,
    parameters.length > 0 &&
      `%helper_fn = OpTypeFunction %void ${parameters.map((line) => namesIn(line)[1]).join(' ')}`,
    take(/^%main =/).at(-1),
    parameters.length > 0 && '%start = OpLabel OpReturn OpFunctionEnd %helper = OpFunction %void None %helper_fn',
    ...parameters,
    '%10 = OpLabel',
    ...take(/^%\w+ = OpVariable/),
    ...take(/^(?!%\w+ = OpFunction )/),
    'OpReturn OpFunctionEnd',
    ...lines,
  ];
  const facts = [...otherFacts];
  const [option, targetEnv] = [setting('option'), setting('target')];
  const validation = { ...(option && { [option]: true }), targetEnv };
  const drawn = fixture({ module: module.filter(Boolean).join('\n'), facts, validation });
  for (const [word, ...names] of remarks.map((line) => line.split(' ')))
    if (word in FACTS)
      facts.push(FACTS[word](...names.map((name) => Number(name.slice(1)) || drawn.id(name.slice(1)))));
  return drawn;
}
