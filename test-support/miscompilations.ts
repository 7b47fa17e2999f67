// Compilers that get a shader wrong, but only in shapes that the seed does not have.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireTool } from './spirv-tools.ts';

const SEED = `#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { int given[4]; };
struct Row { int sum, pick, bits, least, both, lane, half_; uint low; float scaled, whole; };
layout(binding = 1) writeonly buffer Made { Row rows[4]; };
void main() {
  int i = int(gl_LocalInvocationIndex);
  int x = (given[i] & 15) + 20, y = i + 1;
  int sum = 0;
  for (int k = 0; k < y; k++) sum += x * k - 3;
  int pick;
  if (i > 1) pick = x / 3; else pick = -y;
  bool odd = i % 2 == 1, last = i >= 2;
  ivec2 pair = ivec2(x, y);
  rows[i].sum = sum;
  rows[i].pick = pick;
  rows[i].bits = (x << y) ^ (-x >> 1) | 64;
  rows[i].least = min(x, y);
  rows[i].both = odd && last ? 7 : 9;
  rows[i].lane = (pair + pair.yy).x;
  rows[i].low = uint(x) % 8u;
  rows[i].scaled = float(x) * 0.25 + 1.5;
  rows[i].whole = floor(float(y) + 0.25);
}`;

const ID = '(%[0-9]+)';
const swapped = (opcode: string): string => `s/(${opcode} %[0-9]+) ${ID} ${ID}/\\1 \\3 \\2/`;
const replaced = (from: string, to: string): string => `s/ ${from} / ${to} /`;

/** As `sed -E` scripts over the disassembly. Each waits for a constant condition or a copy, which only variants have. */
export const TRIGGERED: Readonly<Record<string, string>> = {
  'swapped subtraction': swapped('OpISub'),
  'swapped division': swapped('OpSDiv'),
  'swapped shift': swapped('OpShiftLeftLogical'),
  'swapped select': `s/(OpSelect %[0-9]+ %[0-9]+) ${ID} ${ID}/\\1 \\3 \\2/`,
  'dropped store': '/OpStore/d',
  // Only the first phi, which is the loop's: there the value from outside is available on both edges.
  'wrong phi edge': `0,/OpPhi/ s/(OpPhi %[0-9]+) ${ID} ${ID} ${ID} ${ID}/\\1 \\2 \\3 \\2 \\5/`,
  'one more trip': replaced('OpSLessThan', 'OpSLessThanEqual'),
  'changed comparison': replaced('OpSGreaterThan', 'OpSGreaterThanEqual'),
  'negated equality': replaced('OpIEqual', 'OpINotEqual'),
  'or for and': replaced('OpLogicalAnd', 'OpLogicalOr'),
  'sum for product': replaced('OpIMul', 'OpIAdd'),
  'lost sign': replaced('OpShiftRightArithmetic', 'OpShiftRightLogical'),
  'complement for negation': replaced('OpSNegate', 'OpNot'),
  'and for xor': replaced('OpBitwiseXor', 'OpBitwiseAnd'),
  'quotient for remainder': replaced('OpUMod', 'OpUDiv'),
  'float difference for sum': replaced('OpFAdd', 'OpFSub'),
  'maximum for minimum': replaced('SMin', 'SMax'),
  'ceiling for floor': replaced('Floor', 'Ceil'),
  'wrong component': 's/(OpCompositeExtract .*) 0$/\\1 1/',
  'wrong swizzle': 's/(OpVectorShuffle .*) 1 1$/\\1 0 1/',
  'wrong constant': 's/(OpConstant %[0-9]+) 20$/\\1 21/',
  'wrong offset': 's/(OpMemberDecorate %[0-9]+ 5 Offset) 20/\\1 24/; s/(OpMemberDecorate %[0-9]+ 6 Offset) 24/\\1 20/',
};

/** These go wrong on what transformations add, and show only where later steps make use of it. */
export const INCIDENTAL: Readonly<Record<string, string>> = {
  'true folded to false': 's/OpConstantTrue/OpConstantFalse/',
  'copy left undefined': `s/OpCopyObject ${ID} .*/OpUndef \\1/`,
  'inverted comparison': replaced('OpSLessThanEqual', 'OpSLessThan'),
};

/** Writes `seeds/` and a compiler for each bug, and answers them as the targets of a config file. */
export function plantMiscompilations(folder: string, bugs: Readonly<Record<string, string>>): object[] {
  const seed = join(folder, 'seeds', 'rows.spv');
  mkdirSync(join(folder, 'seeds'));
  execFileSync(requireTool('glslangValidator'), ['-V', '--stdin', '-S', 'comp', '-o', seed], { input: SEED });
  execFileSync(requireTool('spirv-opt'), ['--ssa-rewrite', '--eliminate-dead-code-aggressive', seed, '-o', seed]);
  const script = `#!/bin/sh
text=$('${requireTool('spirv-dis')}' --raw-id --no-indent "$1")
case $text in
  *OpConstantTrue* | *OpConstantFalse* | *OpCopyObject*) ;;
  *) exec cp "$1" "$2" ;;
esac
echo "$text" | sed -E "$BUG" | '${requireTool('spirv-as')}' --target-env spv1.0 --preserve-numeric-ids - -o "$2"
`;
  writeFileSync(join(folder, 'cc'), script, { mode: 0o755 });
  return Object.entries(bugs).map(([name, BUG]) => ({ name, target: 'cmd:./cc {in} {out}', env: { BUG } }));
}
