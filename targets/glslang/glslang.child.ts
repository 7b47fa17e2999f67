// The process that glslang's library is loaded into. Usage: glslang.child.js LIBRARY LIMITS_LIBRARY
import koffi from 'koffi';
import type { LibraryAnswer, LibraryJob } from './reading.ts';

// The numbers of glslang's C interface.
const STAGES = 'vert tesc tese geom frag comp rgen rint rahit rchit rmiss rcall task mesh'.split(' ');
const [GLSL, HLSL] = [1, 2];
const [SPIRV_RULES, VULKAN_RULES, READ_HLSL] = [1 << 3, 1 << 4, 1 << 6];
const MAPS_BINDINGS_AND_LOCATIONS = 0b11;
const SPIRV_MINOR_FOR_VULKAN = { 1: 3, 2: 5 };
/** Room for the options, of which only the third byte is set: it turns the optimiser off. */
const UNOPTIMISED = Buffer.alloc(256).fill(1, 2, 3);

koffi.config({ sync_stack_size: 8 << 20 });
const [library, limits] = process.argv.slice(2).map((path) => koffi.load(path));
const integers = (names: string): Record<string, 'int'> =>
  Object.fromEntries(names.split(' ').map((name) => [name, 'int']));
koffi.struct('Input', {
  ...integers('language stage client clientVersion target targetVersion'),
  code: 'const char *',
  ...integers('defaultVersion defaultProfile forcesDefaults isForwardCompatible messages'),
  resources: 'void *',
  includeCallbacks: koffi.array('uintptr_t', 4),
});

const bind = (result: string, name: string, parameters: string): ReturnType<typeof library.func> =>
  library.func(`${result} glslang_${name}(${parameters})`);
const shaders = {
  create: bind('void *', 'shader_create', 'const Input *'),
  setText: bind('void', 'shader_set_preprocessed_code', 'void *, const char *'),
  setOptions: bind('void', 'shader_set_options', 'void *, int'),
  parse: bind('int', 'shader_parse', 'void *, const Input *'),
  log: bind('const char *', 'shader_get_info_log', 'void *'),
  destroy: bind('void', 'shader_delete', 'void *'),
};
const programs = {
  create: bind('void *', 'program_create', ''),
  add: bind('void', 'program_add_shader', 'void *, void *'),
  link: bind('int', 'program_link', 'void *, int'),
  map: bind('int', 'program_map_io', 'void *'),
  generate: bind('void', 'program_SPIRV_generate_with_options', 'void *, int, void *'),
  wordCount: bind('size_t', 'program_SPIRV_get_size', 'void *'),
  copyWords: bind('void', 'program_SPIRV_get', 'void *, void *'),
  log: bind('const char *', 'program_get_info_log', 'void *'),
  destroy: bind('void', 'program_delete', 'void *'),
};
const setEntryPoint = bind('void', 'shader_set_entry_point', 'void *, const char *');
const resources: unknown = limits.func('void *glslang_default_resource()')();
bind('int', 'initialize_process', '')();

function inputFor({ stage, isHlsl, vulkanMinor }: LibraryJob): Record<string, unknown> {
  const isVulkan = Number(vulkanMinor !== undefined);
  return {
    language: isHlsl ? HLSL : GLSL,
    stage: STAGES.indexOf(stage),
    client: isVulkan,
    clientVersion: vulkanMinor ? (1 << 22) | (vulkanMinor << 12) : 0,
    target: isVulkan,
    targetVersion: vulkanMinor ? (1 << 16) | (SPIRV_MINOR_FOR_VULKAN[vulkanMinor] << 8) : 0,
    code: '',
    defaultVersion: 100,
    defaultProfile: 1,
    forcesDefaults: 0,
    isForwardCompatible: 0,
    messages: (isVulkan ? SPIRV_RULES | VULKAN_RULES : 0) | (isHlsl ? READ_HLSL : 0),
    resources,
    includeCallbacks: [0, 0, 0, 0],
  };
}

function read(job: LibraryJob): LibraryAnswer {
  const input = inputFor(job);
  const [shader, program] = [shaders.create(input), programs.create()];
  try {
    shaders.setText(shader, job.text);
    if (job.isHlsl) {
      setEntryPoint(shader, 'main');
      shaders.setOptions(shader, MAPS_BINDINGS_AND_LOCATIONS);
    }
    if (!shaders.parse(shader, input)) return { kind: 'refused', log: shaders.log(shader) };
    programs.add(program, shader);
    if (!programs.link(program, input.messages) || (input.client && !programs.map(program)))
      return { kind: 'refused', log: programs.log(program) };
    if (!input.client) return { kind: 'accepted', module: undefined };
    programs.generate(program, input.stage, UNOPTIMISED);
    const module = new Uint8Array(4 * Number(programs.wordCount(program)));
    programs.copyWords(program, module);
    return { kind: 'accepted', module };
  } finally {
    programs.destroy(program);
    shaders.destroy(shader);
  }
}

process.on('message', (job: LibraryJob) => process.send?.(read(job)));
