// Tells what a file given as a shader holds, by its content rather than its name.
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../files/input-error.ts';
import { decodeText } from '../files/read.ts';
import { hasSpirvMagic, wordsOf } from '../spirv/binary.ts';
import { assemble } from '../spirv/text/assemble.ts';
import { SCRIPT_EXTENSION, SCRIPT_START } from './amber/offers.ts';
import { withoutComments } from './languages/includes.ts';
import { SOURCE_EXTENSION } from './languages/stages.ts';

const MAX_ASSEMBLY_MIB = 64;
/** How much of a file is looked at to tell what it is. */
const SAMPLE_BYTES = 1 << 16;
const ASSEMBLY = /^[ \t]*(; SPIR-V|(%\w+[ \t]+=[ \t]+)?Op[A-Z]\w*\s)/m;

/** What people give by mistake, with the extensions and the text that betray it. The first match counts. */
const LOOK_ALIKES: readonly (readonly [extension: RegExp | undefined, content: RegExp, advice: string])[] = [
  [/^\.transformations/, /^\s*\{\s*"transformation"/, 'a sequence of transformations; the shader comes before it'],
  [undefined, /^version https:\/\/git-lfs/, 'a Git LFS pointer; run `git lfs pull`'],
  [/^\.vkscript$/, /^\[(test|\w+ shader)/m, 'VkScript, which is not read; AmberScript is'],
  [/^\.slang$/, /\[shader\(/, 'Slang; compile it first, with `slangc -target spirv`'],
  [undefined, /^DXBC/, 'DXBC or DXIL; compile the source with `dxc -spirv`'],
  [undefined, /\b0x0?7230203\b/i, 'SPIR-V spelt as a list of numbers; have the compiler write a binary'],
  [
    undefined,
    /^[ \t]*#[ \t]*version[ \t]+\d|\bgl_[A-Z]|\blayout[ \t]*\(/m,
    'GLSL; end its name with its stage, as in NAME.frag',
  ],
  [/^\.fx$/, /\bSV_\w|\[numthreads|\bcbuffer\b|\bregister[ \t]*\(/i, 'HLSL; end its name with .hlsl'],
  [/^\.wgsl$/, /@(compute|fragment|vertex)\b/, 'WGSL; compile it to SPIR-V first'],
  [/^\.cl$/, /\b(__)?kernel[ \t]+void\b/, 'OpenCL C; compile it to SPIR-V first'],
  [undefined, /\bvoid[ \t]+main[ \t]*\(/, 'GLSL or HLSL; end its name with its stage, as in NAME.frag'],
  [undefined, /"(func|\$compute)"\s*:/, 'a shader job, but no NAME.frag, NAME.vert or NAME.comp lies beside it'],
];

/** `spirv-dis --color` starts lines with escape codes. Elsewhere, one can only be part of a string. */
function plainText(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  return /^ *[^\P{Cc}\s]\[[\d;]*m/mu.test(text) ? stripVTControlCharacters(text) : text;
}

/** What is neither a script nor a source is taken for a module, and `wordsOfShaderFile` says if it is none. */
export function formatOf(bytes: Uint8Array, path: string): 'script' | 'source' | 'module' {
  if (hasSpirvMagic(bytes)) return 'module';
  const sample = decodeText(bytes.subarray(0, SAMPLE_BYTES));
  if (SCRIPT_START.test(sample) || SCRIPT_EXTENSION.test(path)) return 'script';
  // A source may quote assembly in a comment.
  return SOURCE_EXTENSION.test(path) && !ASSEMBLY.test(withoutComments(sample)) ? 'source' : 'module';
}

/** The module in a binary of either endianness, or in assembly, whose numeric ids are kept. */
export function wordsOfShaderFile(bytes: Uint8Array, extension: string, targetEnv?: string): Uint32Array {
  if (hasSpirvMagic(bytes)) return wordsOf(bytes);
  const sample = plainText(bytes.subarray(0, SAMPLE_BYTES));
  if (sample.trim() === '' && bytes.length <= SAMPLE_BYTES) throw new InputError('the file is empty');
  if (!ASSEMBLY.test(sample)) {
    const suffix = extension.toLowerCase();
    const found = LOOK_ALIKES.find(([named, content]) => named?.test(suffix) || content.test(sample));
    if (found) throw new InputError(`not a SPIR-V module: it looks like ${found[2]}`);
    if (suffix !== '.spvasm') {
      throw new InputError('not a SPIR-V module: it does not start with the magic number, and is no assembly');
    }
  }
  if (bytes.length > MAX_ASSEMBLY_MIB * 2 ** 20) throw new InputError(`assembly is limited to ${MAX_ASSEMBLY_MIB} MiB`);
  const text = plainText(bytes);
  return assemble(text.includes('\n') ? text : text.replaceAll('\r', '\n'), { keepNumericIds: true, targetEnv });
}
