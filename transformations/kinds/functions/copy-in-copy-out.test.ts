// When a callee could tell a copy from the original, or the copy could be seen or could fail.

import { test } from 'vitest';
import { expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { passPointerByValue } from './pass-pointer-by-value.ts';
import { replaceAccessChainArgs } from './replace-access-chain-args.ts';

const resources = ['%ssbo', '%ssbo2', '%old'].map((name) => `OpDecorate ${name} Aliased`).join(' ');

/** The callee takes `%a` and `%b`. Its caller has a Private and a Function parameter, and a dynamic index `%n`. */
const passing = ([typeA, a], work, { b: [typeB, b] = ['%int', '%int_0'], annotations = '', validation = {} } = {}) =>
  fixture({
    overflowFrom: 60,
    validation: { relaxLogicalPointer: true, ...validation },
    header: 'OpCapability VariablePointers OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"',
    annotations: `
      OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 OpDecorate %old_block BufferBlock
      OpMemberDecorate %old_block 0 Offset 0
      OpMemberDecorate %inner 0 Offset 0 OpDecorate %marked Block ${annotations}`,
    globals: `
      %row = OpTypeArray %int %int_2 %p_row = OpTypePointer Private %row %table = OpVariable %p_row Private
      %p = OpTypePointer Private %int %single = OpVariable %p Private
      %inner = OpTypeStruct %int %block = OpTypeStruct %inner %s_block = OpTypePointer StorageBuffer %block
      %s = OpTypePointer StorageBuffer %int %s_inner = OpTypePointer StorageBuffer %inner
      %ssbo = OpVariable %s_block StorageBuffer %ssbo2 = OpVariable %s_block StorageBuffer
      %old_block = OpTypeStruct %int %u_block = OpTypePointer Uniform %old_block %old = OpVariable %u_block Uniform
      %u = OpTypePointer Uniform %int %any = OpTypeUntypedPointerKHR StorageBuffer
      %untyped = OpUntypedVariableKHR %any StorageBuffer
      %marked = OpTypeStruct %int %p_marked = OpTypePointer Private %marked %whole = OpVariable %p_marked Private
      %plain = OpTypeStruct %int %p_plain = OpTypePointer Private %plain
      %caller = OpTypeFunction %void %p %int_ptr %int
      %callee = OpTypeFunction %void ${typeA} ${typeB} %helper = OpTypeFunction %void %s`,
    functions: `
      %30 = OpFunction %void None %caller %private = OpFunctionParameter %p %local = OpFunctionParameter %int_ptr
      %n = OpFunctionParameter %int %10 = OpLabel
      %first = OpAccessChain %p %table %int_0 %again = OpAccessChain %p %table %int_0 %nth = OpAccessChain %p %table %n
      %word = OpAccessChain %s %ssbo %int_0 %int_0 %part = OpAccessChain %s_inner %ssbo %int_0
      %11 = OpFunctionCall %void %20 ${a} ${b} OpReturn OpFunctionEnd
      %20 = OpFunction %void None %callee %a = OpFunctionParameter ${typeA} %b = OpFunctionParameter ${typeB}
      %22 = OpLabel ${work} OpReturn OpFunctionEnd
      %40 = OpFunction %void None %helper %41 = OpFunctionParameter %s %42 = OpLabel OpReturn OpFunctionEnd`,
  });
const [FIRST, NTH, WORD, PART] = [
  ['%p', '%first'],
  ['%p', '%nth'],
  ['%s', '%word'],
  ['%s_inner', '%part'],
];
const [READ, WRITE] = ['%23 = OpLoad %int %a', 'OpStore %a %int_1'];
const storing = (chain) => `${READ} %24 = OpAccessChain ${chain} OpStore %24 %int_1`;
const sometimes = (work) =>
  `OpSelectionMerge %26 None OpBranchConditional %true %25 %26 %25 = OpLabel ${work} OpBranch %26 %26 = OpLabel`;
const twice = { b: ['%p', '%again'] };
const validation = { beforeHlslLegalization: true };

test.each([
  ['may-be-aliased', FIRST, storing('%p %table %int_0')],
  ['may-be-aliased', NTH, storing('%p %table %int_0')],
  ['may-be-aliased', FIRST, `${WRITE} %23 = OpLoad %row %table`],
  ['may-be-aliased', FIRST, `${READ} OpStore %b %int_1`, twice],
  ['may-be-aliased', FIRST, `${WRITE} %23 = OpLoad %int %b`, twice],
  ['may-be-aliased', FIRST, `${READ} %24 = OpLoad %int %b Volatile`, twice],
  ['may-be-aliased', ['%p', '%private'], `${READ} OpStore %single %int_1`],
  ['may-be-aliased', ['%p', '%private'], `${READ} OpStore %untyped %int_1`],
  ['may-be-aliased', ['%int_ptr', '%local'], `${READ} OpStore %single %int_1`, { validation }],
  ['may-be-aliased', WORD, storing('%s %ssbo2 %int_0 %int_0'), { annotations: resources }],
  ['may-be-aliased', WORD, storing('%u %old %int_0'), { annotations: resources }],
  ['cannot-be-copied', ['%p_plain', '%whole'], '', { validation }],
  ['cannot-be-copied', FIRST, '', { b: ['%int_ptr', '%first'], validation }],
  ['callee-needs-the-original', WORD, READ, { annotations: 'OpDecorate %ssbo Volatile' }],
  ['callee-needs-the-original', WORD, READ, { annotations: 'OpDecorate %a Coherent' }],
  ['callee-needs-the-original', WORD, READ, { annotations: 'OpMemberDecorate %inner 0 Coherent' }],
  ['callee-needs-the-original', FIRST, `${WRITE} Volatile`],
  ['callee-needs-the-original', FIRST, 'OpCopyMemory %a %single Volatile'],
  ['callee-cannot-be-cloned', PART, '%23 = OpAccessChain %s %a %int_0 %24 = OpFunctionCall %void %40 %23'],
  ['may-be-out-of-bounds', NTH, sometimes(READ)],
  ['may-be-out-of-bounds', NTH, `${sometimes('OpKill %27 = OpLabel')} ${READ}`],
  ['callee-synchronises', WORD, `${READ} OpKill %24 = OpLabel`],
  ['callee-synchronises', WORD, `${WRITE} OpKill %24 = OpLabel`],
  ['may-race', WORD, sometimes(READ)],
])('refuses: %s, for %j and %s', (reason, argument, work, parts = {}) =>
  expectRefusal(
    replaceAccessChainArgs,
    { functionCallId: 11, argumentIndex: 0 },
    passing(argument, work, parts),
    reason,
  ),
);

test.each([
  ['callee-needs-the-original', ['%int_ptr', '%local'], `${READ} Volatile`],
  ['argument-cannot-be-loaded', ['%int_ptr', '%single'], READ],
])('a pointer cannot become a value: %s', (reason, argument, work) => {
  const given = passing(argument, work, { validation });
  expectRefusal(passPointerByValue, { parameterId: given.id('a') }, given, reason);
});
