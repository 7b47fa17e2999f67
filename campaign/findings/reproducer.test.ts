import { expect, test } from 'vitest';
import { assemble } from '../../spirv/text/assemble.ts';
import { scriptOf } from './reproducer.ts';

test('the script of a wrong result compares the outputs, also if it was filed without running it again', () => {
  const words = assemble('OpCapability Shader\nOpMemoryModel Logical GLSL450');
  const scriptFor = (command) => scriptOf({ words, inputs: '{}', command, written: {} }, { kind: 'wrong-result' });
  expect(scriptFor('cc reduced.spv output.spv')).toMatch(/diff expected.txt actual.txt$/);
  expect(scriptFor('spvmorph run reduced.spv --on interpreter --on vulkan')).toMatch(/--on vulkan$/);
});
