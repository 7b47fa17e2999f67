import { describe, expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addCaseForDefault } from './add-case-for-default.ts';
import { addDeadCase } from './add-dead-case.ts';
import { permuteSwitchCases } from './permute-switch-cases.ts';
import { remapSwitchSelector } from './remap-switch-selector.ts';
import { replaceConditionalWithSwitch } from './replace-conditional-with-switch.ts';
import { replaceSwitchWithConditionals } from './replace-switch-with-conditionals.ts';
import { widenSwitchSelector } from './widen-switch-selector.ts';

/** A switch on `%11` with cases 20 and 25 and the merge block 30. The texts may hold diff lines. */
const switching = ({
  selector = 'OpIAdd %int %int_1 %int_2',
  before = '',
  branch = 'OpSwitch %11 %30 1 %20 2 %25',
  firstEnd = 'OpBranch %30',
  phi = '',
  header = '',
  globals = '',
}) =>
  fixture({
    header,
    globals: `%7 = OpConstant %int 7\n%8 = OpConstant %int 8\n${globals}`,
    body: `
      %10 = OpLabel
      %11 = ${selector}
            ${before}
            OpSelectionMerge %30 None
            ${branch}
      %20 = OpLabel
            ${firstEnd}
      %25 = OpLabel
            OpBranch %30
      %30 = OpLabel
            ${phi}
            OpReturn`,
  });
const becomes = (branch: string) => `\n- OpSwitch %11 %30 1 %20 2 %25\n+ ${branch}`;
const plain = switching({});
const falling = switching({ firstEnd: 'OpBranch %25' });

describe('add_dead_case', () => {
  const detour = { substituteId: 0, freshTestId: 0, freshSelectorId: 0 };
  const message = { headerId: 10, word: [7], position: 0, targetId: 20, phiId: [], freshId: 50, detour };
  const selector = 'OpSelect %int %true %int_1 %int_2';
  const deadCase = '\n+ %50 = OpLabel\n+ OpBranch %20';

  test('a dead block falls into a case', () => {
    const given = switching({ selector, branch: becomes('OpSwitch %11 %30 7 %50 1 %20 2 %25') + deadCase });
    expect(expectRewrite(addDeadCase, message, given).facts.deadBlocks.ids).toEqual([50]);
    expectRefusal(addDeadCase, { ...message, position: 1 }, given, 'breaks-structure');
  });

  test('the first half of a case falls into its second', () => {
    const given = switching({
      selector: 'OpBitwiseAnd %int %int_2 %int_1',
      branch: becomes('OpSwitch %11 %30 1 %20 7 %22 2 %25'),
      firstEnd:
        'OpBranch %22\n%22 = OpLabel\n- %23 = OpPhi %int %int_1 %20\n+ %23 = OpPhi %int %int_1 %20 %8 %10\nOpBranch %30',
    });
    expectRewrite(addDeadCase, { ...message, position: 1, targetId: 22, freshId: 0, phiId: [8] }, given);
  });

  test('a default that is never taken', () => {
    const branch = '\n- OpSwitch %11 %25 1 %20 2 %25\n+ OpSwitch %11 %50 1 %20 2 %25\n+ %50 = OpLabel\n+ OpBranch %30';
    expectRewrite(addDeadCase, { ...message, word: [], targetId: 30 }, switching({ selector, branch }));
  });

  test('a detour keeps an unknown selector off the literal', () => {
    const given = switching({
      before: '\n+ %51 = OpIEqual %bool %11 %7\n+ %52 = OpSelect %int %51 %8 %11',
      branch: becomes('OpSwitch %52 %30 7 %50 1 %20 2 %25') + deadCase,
    });
    expectRewrite(
      addDeadCase,
      { ...message, detour: { substituteId: 8, freshTestId: 51, freshSelectorId: 52 } },
      given,
    );
  });

  test.each([
    ['not-a-switch', { headerId: 20 }],
    ['wrong-literal', { word: [1] }],
    ['wrong-literal', { word: [7, 0] }],
    ['case-may-be-taken', {}],
    ['case-may-be-taken', { word: [] }],
    ['case-may-be-taken', { detour: { substituteId: plain.id('int_1'), freshTestId: 51, freshSelectorId: 52 } }],
  ])('refuses: %s', (reason, change) => expectRefusal(addDeadCase, { ...message, ...change }, plain, reason));

  testLaws(addDeadCase);
});

describe('add_case_for_default', () => {
  const message = { headerId: 10, word: [0xffffffff], position: 1 };

  test('shares the target', () => {
    expectRewrite(addCaseForDefault, message, switching({ branch: becomes('OpSwitch %11 %30 1 %20 -1 %30 2 %25') }));
  });

  test('may not part a fall-through', () => expectRefusal(addCaseForDefault, message, falling, 'breaks-structure'));

  testLaws(addCaseForDefault);
});

describe('permute_switch_cases', () => {
  const message = { headerId: 10, permutation: [1, 0] };

  test('reorders', () =>
    void expectRewrite(permuteSwitchCases, message, switching({ branch: becomes('OpSwitch %11 %30 2 %25 1 %20') })));

  test('may not part a fall-through', () => expectRefusal(permuteSwitchCases, message, falling, 'breaks-structure'));

  testLaws(permuteSwitchCases);
});

describe('remap_switch_selector', () => {
  test.each([
    ['IAdd', 8, 9],
    ['ISub', -6, -5],
    ['IMul', 7, 14],
    ['BitwiseXor', 6, 5],
  ] as const)('through Op%s', (name, first, second) => {
    const given = switching({
      before: `\n+ %50 = Op${name} %int %11 %7`,
      branch: becomes(`OpSwitch %50 %30 ${first} %20 ${second} %25`),
    });
    expectRewrite(remapSwitchSelector, { headerId: 10, opcode: Op[name], constantId: 7, freshId: 50 }, given);
  });

  test('refuses an even factor', () =>
    expectRefusal(
      remapSwitchSelector,
      { headerId: 10, opcode: Op.IMul, constantId: 8, freshId: 50 },
      plain,
      'not-invertible',
    ));

  testLaws(remapSwitchSelector);
});

describe('widen_switch_selector', () => {
  test('a negative literal is extended by zeros, like the selector', () => {
    const given = switching({
      header: '+ OpCapability Int64',
      globals: '+ %51 = OpTypeInt 64 0',
      before: '\n+ %50 = OpUConvert %51 %11',
      branch: '\n- OpSwitch %11 %30 -1 %20 2 %25\n+ OpSwitch %50 %30 4294967295 %20 2 %25',
    });
    expectRewrite(widenSwitchSelector, { headerId: 10, freshId: 50, freshTypeId: 51 }, given);
  });

  testLaws(widenSwitchSelector);
});

describe('replace_conditional_with_switch', () => {
  const kind = replaceConditionalWithSwitch;
  const message = { headerId: 10, freshId: 50, trueId: 7, falseId: 8, defaultIsTrue: false, listsBoth: false };
  const given = (cases: string) =>
    switching({
      before: '\n+ %50 = OpSelect %int %true %7 %8',
      branch: `\n- OpBranchConditional %true %20 %25\n+ OpSwitch %50 ${cases}`,
    });

  test('one side is the default, listed or not', () => {
    expectRewrite(kind, message, given('%25 7 %20'));
    expectRewrite(kind, { ...message, defaultIsTrue: true, listsBoth: true }, given('%20 7 %20 8 %25'));
  });

  test('the constants differ', () => expectRefusal(kind, { ...message, falseId: 7 }, given('%25'), 'wrong-constants'));

  test('a break out of an outer switch may not be captured', () => {
    const body = `
       %5 = OpLabel
            OpSelectionMerge %40 None
            OpSwitch %7 %10
      %10 = OpLabel
            OpSelectionMerge %30 None
            OpBranchConditional %true %20 %30
      %20 = OpLabel
            OpBranch %40
      %30 = OpLabel
            OpBranch %40
      %40 = OpLabel
            OpReturn`;
    expectRefusal(
      kind,
      message,
      fixture({ globals: '%7 = OpConstant %int 7\n%8 = OpConstant %int 8', body }),
      'breaks-structure',
    );
  });

  testLaws(kind);
});

describe('replace_switch_with_conditionals', () => {
  const kind = replaceSwitchWithConditionals;
  const message = { headerId: 10, freshId: [50, 51, 52, 53, 54], keepsSwitch: true };

  test('the tests lie in a switch that the cases break out of', () => {
    const branch = `${becomes('OpSwitch %11 %50')}
    + %50 = OpLabel
    + %52 = OpIEqual %bool %11 %int_1
    +       OpSelectionMerge %51 None
    +       OpBranchConditional %52 %20 %51
    + %51 = OpLabel
    + %54 = OpIEqual %bool %11 %int_2
    +       OpSelectionMerge %53 None
    +       OpBranchConditional %54 %25 %53
    + %53 = OpLabel
    +       OpBranch %30`;
    const phi = '\n- %31 = OpPhi %int %7 %10 %8 %20 %8 %25\n+ %31 = OpPhi %int %7 %53 %8 %20 %8 %25';
    expectRewrite(kind, message, switching({ branch, phi }));
  });

  test('one target needs no switch', () => {
    const given = switching({
      before:
        '\n+ %50 = OpIEqual %bool %11 %int_1\n+ %51 = OpIEqual %bool %11 %int_2\n+ %52 = OpLogicalOr %bool %50 %51',
      branch: '\n- OpSwitch %11 %25 1 %20 2 %20\n+ OpBranchConditional %52 %20 %25',
    });
    expectRewrite(kind, { ...message, keepsSwitch: false }, given);
  });

  test.each([
    ['not-a-switch-without-fall-through', {}, falling],
    ['needs-the-switch', { keepsSwitch: false }, plain],
    ['too-few-ids', { freshId: [50] }, plain],
  ])('refuses: %s', (reason, change, given) => expectRefusal(kind, { ...message, ...change }, given, reason));

  testLaws(kind);
});
