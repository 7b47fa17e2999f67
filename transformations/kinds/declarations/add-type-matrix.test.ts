import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeMatrix } from './add-type-matrix.ts';

const given = fixture({
  globals: `
    %ints = OpTypeVector %int 2
    %column = OpTypeVector %float 2
    %square = OpTypeMatrix %column 2
  + %50 = OpTypeMatrix %column 3`,
});
const message = { freshId: 50, columnTypeId: given.id('column'), columnCount: 3 };

test('it is declared last', () => {
  expectRewrite(addTypeMatrix, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-float-vector', { columnTypeId: given.id('ints') }],
  ['size-not-allowed', { columnCount: 5 }],
  ['already-declared', { columnCount: 2 }],
  ['not-a-float-vector', { columnTypeId: given.id('float') }],
  ['size-not-allowed', { columnCount: 1 }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeMatrix, { ...message, ...change }, given, reason));

testLaws(addTypeMatrix);
