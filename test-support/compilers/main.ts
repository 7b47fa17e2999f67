// The test compilers as a target: `cmd:npx tsx test-support/compilers/main.ts legal {in} {out}`, or `faulty`.
// The draws follow from the module, so a result repeats.
import { readFileSync, writeFileSync } from 'node:fs';
import { hashOf } from '../../case/digest.ts';
import { randomFor } from '../../fuzz/random.ts';
import { bytesOf, wordsOf } from '../../spirv/binary.ts';
import { compileWrongly } from './faulty.ts';
import { compileLegally } from './legal.ts';

const [name, input, output] = process.argv.slice(2);
const compiler = name === 'legal' ? compileLegally : name === 'faulty' ? compileWrongly : undefined;
if (!compiler || !output) {
  console.error('usage: main.ts legal|faulty IN.spv OUT.spv');
  process.exit(2);
}
const words = wordsOf(readFileSync(input));
writeFileSync(output, bytesOf(compiler(words, randomFor(Number.parseInt(hashOf(words).slice(0, 8), 16)))));
