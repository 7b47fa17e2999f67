// Which of spirv-opt's passes have work in a module. Drawn blindly, a narrow pass would seldom meet such a module.
import { decodeInstructions } from '../spirv/binary.ts';
import { BuiltIn, Decoration, Op, StorageClass } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';

const PASSES = {
  amd: 'amd-ext-to-khr',
  interlock: 'legalize-hlsl',
  loopsInARow: 'loop-fusion loop-fission loop-peeling loop-unroll-partial',
  descriptorArray: `descriptor-scalar-replacement replace-desc-array-access-using-var-index legalize-multidim-array
    legalize-hlsl`,
  sampledImage: 'split-combined-image-sampler resolve-binding-conflicts',
  coherence: 'upgrade-memory-model',
  changingBuiltIn: 'spread-volatile-semantics',
  inputArray: 'eliminate-dead-input-components',
  runtimeArray: 'graphics-robust-access convert-to-untyped',
  memoryCopy: 'convert-to-untyped upgrade-memory-model',
  relaxedPrecision: 'convert-relaxed-to-half',
};

type Sign = keyof typeof PASSES;

const SIGN_OF_OPCODE: Readonly<Partial<Record<Op, Sign>>> = {
  [Op.BeginInvocationInterlockEXT]: 'interlock',
  [Op.TypeSampledImage]: 'sampledImage',
  [Op.TypeRuntimeArray]: 'runtimeArray',
  [Op.CopyMemory]: 'memoryCopy',
};
const SIGN_OF_DECORATION: Readonly<Partial<Record<Decoration, Sign>>> = {
  [Decoration.Coherent]: 'coherence',
  [Decoration.Volatile]: 'coherence',
  [Decoration.RelaxedPrecision]: 'relaxedPrecision',
};
const SIGN_OF_ARRAY: Readonly<Partial<Record<StorageClass, Sign>>> = {
  [StorageClass.Input]: 'inputArray',
  [StorageClass.UniformConstant]: 'descriptorArray',
};
const CHANGING_BUILT_INS = [BuiltIn.HelperInvocation, BuiltIn.SubgroupLocalInvocationId, BuiltIn.SubgroupSize];

function signsIn(words: Uint32Array): Set<Sign | undefined> {
  const signs = new Set<Sign | undefined>();
  const [arrays, loopMerges, afterLoops] = [new Set<number>(), new Set<number>(), new Set<number>()];
  let block = 0;
  decodeInstructions(words, ({ opcode, id, operands }) => {
    signs.add(SIGN_OF_OPCODE[opcode as Op]);
    if (opcode === Op.Extension && decodeString(operands, 0).startsWith('SPV_AMD_')) signs.add('amd');
    else if (opcode === Op.Decorate || opcode === Op.MemberDecorate) {
      const [decoration, argument] = operands.slice(opcode === Op.Decorate ? 1 : 2);
      signs.add(SIGN_OF_DECORATION[decoration as Decoration]);
      if (decoration === Decoration.BuiltIn && CHANGING_BUILT_INS.includes(argument)) signs.add('changingBuiltIn');
    } else if (opcode === Op.TypeArray) arrays.add(id);
    else if (opcode === Op.TypePointer && arrays.has(operands[1]))
      signs.add(SIGN_OF_ARRAY[operands[0] as StorageClass]);
    else if (opcode === Op.Label) block = id;
    else if (opcode === Op.Branch && loopMerges.has(block)) afterLoops.add(operands[0]);
    else if (opcode === Op.LoopMerge) {
      loopMerges.add(operands[0]);
      if (afterLoops.has(block) || loopMerges.has(block)) signs.add('loopsInARow');
    }
  });
  return signs;
}

export function passesWithWorkIn(words: Uint32Array): string[] {
  const names = [...signsIn(words)].flatMap((sign) => (sign ? PASSES[sign].split(/\s+/) : []));
  return [...new Set(names)].map((name) => `--${name}`);
}
