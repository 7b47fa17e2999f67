import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeStruct } from './add-type-struct.ts';

const given = fixture({
  annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %built_ins 0 BuiltIn PointSize`,
  globals: `
    %block = OpTypeStruct %int
    %blocks = OpTypeArray %block %int_2
    %built_ins = OpTypeStruct %float
  + %50 = OpTypeStruct %int %float`,
});
const message = { freshId: 50, memberTypeId: [given.id('int'), given.id('float')] };

test('it is declared last', () => {
  expectRewrite(addTypeStruct, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-data-type', { memberTypeId: [given.id('void_fn')] }],
  ['is-a-block', { memberTypeId: [given.id('block')] }],
  ['holds-built-ins', { memberTypeId: [given.id('built_ins')] }],
  ['too-many-members', { memberTypeId: new Array(16_384).fill(given.id('int')) }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeStruct, { ...message, ...change }, given, reason));

test('hazard: member-is-not-plain-data', () =>
  expectHazard(addTypeStruct, { ...message, memberTypeId: [given.id('blocks')] }, given, 'member-is-not-plain-data'));

testLaws(addTypeStruct);
