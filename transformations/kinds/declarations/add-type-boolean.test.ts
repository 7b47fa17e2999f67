import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeBoolean } from './add-type-boolean.ts';

const bare = (line: string) =>
  fixture({
    module: `
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    %1 = OpTypeVoid
    ${line}`,
  });

test('it is declared once', () => {
  expectRewrite(addTypeBoolean, { freshId: 50 }, bare('+ %50 = OpTypeBool'));
  expectRefusal(addTypeBoolean, { freshId: 50 }, bare('%2 = OpTypeBool'), 'already-declared');
});

test('refuses: id-in-use', () => expectRefusal(addTypeBoolean, { freshId: 1 }, bare(''), 'id-in-use'));

testLaws(addTypeBoolean);
