import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeVector } from './add-type-vector.ts';

const given = fixture({
  globals: `
    %pair = OpTypeVector %int 2
  + %50 = OpTypeVector %int 3`,
});
const message = { freshId: 50, componentTypeId: given.id('int'), componentCount: 3 };

test('it is declared last', () => {
  expectRewrite(addTypeVector, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-scalar-type', { componentTypeId: given.id('pair') }],
  ['size-not-allowed', { componentCount: 8 }],
  ['already-declared', { componentCount: 2 }],
  ['size-not-allowed', { componentCount: 1 }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeVector, { ...message, ...change }, given, reason));

const bare = (header) =>
  fixture({
    module: `OpCapability Shader OpCapability Linkage ${header} OpMemoryModel Logical GLSL450 %1 = OpTypeFloat 32`,
  });

test.each([
  ['OpCapability Vector16', 5],
  ['OpCapability LongVectorEXT OpExtension "SPV_EXT_long_vector"', 0],
])('%s does not allow %i components', (header, componentCount) =>
  expectRefusal(addTypeVector, { ...message, componentTypeId: 1, componentCount }, bare(header), 'size-not-allowed'),
);

testLaws(addTypeVector);
