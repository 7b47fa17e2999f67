// The refusals of the kinds that change switches.

import { Op } from '../../../spirv/enums.generated.ts';
import { testGuards } from '../../../test-support/block-sketch.ts';
import { addCaseForDefault } from './add-case-for-default.ts';
import { addDeadCase } from './add-dead-case.ts';
import { permuteSwitchCases } from './permute-switch-cases.ts';
import { remapSwitchSelector } from './remap-switch-selector.ts';
import { replaceConditionalWithSwitch } from './replace-conditional-with-switch.ts';
import { replaceSwitchWithConditionals } from './replace-switch-with-conditionals.ts';
import { widenSwitchSelector } from './widen-switch-selector.ts';

const oneCase = '10 merge(30) switch 30 1:20; 20 -> 30; 30';
const selecting = (selector) => `10 %11 = ${selector} merge(30) switch %11 30 1:20; 20 -> 30; 30`;
const int64 = 'header(OpCapability Int64); globals(%long = OpTypeInt 64 0)';

testGuards(addCaseForDefault, { headerId: 10, word: [7], position: 0 }, oneCase, {
  'not-a-switch: no block': { headerId: 99 },
  'not-a-switch: a conditional': '10 merge(30) -> 20|30; 20 -> 30; 30',
  'not-a-switch: unreachable': `5; ${oneCase}`,
  'not-a-switch: a kernel': `kernel; ${oneCase}`,
  'wrong-literal': { word: [1] },
});

testGuards(permuteSwitchCases, { headerId: 10, permutation: [0] }, oneCase, {
  'not-a-switch': { headerId: 20 },
  'not-a-permutation': { permutation: [0, 0] },
});

testGuards(remapSwitchSelector, { headerId: 10, opcode: Op.IAdd, constantId: '%int_1', freshId: 50 }, oneCase, {
  'id-in-use': { freshId: 10 },
  'not-a-switch': { headerId: 20 },
  'not-invertible: the operation': { opcode: Op.BitwiseAnd },
  'not-invertible: no constant': { constantId: '%undef' },
  'not-invertible: another type': { constantId: '%uint_1' },
  'not-invertible: an irrelevant constant': `irrelevant(%int_1); ${oneCase}`,
});

testGuards(widenSwitchSelector, { headerId: 10, freshId: 50, freshTypeId: 51 }, oneCase, {
  'id-in-use': { freshTypeId: 10 },
  'not-a-switch': { headerId: 20 },
  'already-wide': `${int64}; ${selecting('OpUndef %long')}`,
});

const detour = (substituteId) => ({ detour: { substituteId, freshTestId: 51, freshSelectorId: 52 } });
const deadCase = { headerId: 10, word: [7], position: 1, targetId: 30, phiId: [], freshId: 50, ...detour(0) };
const into25 = (blocks) => [`10 merge(30) switch 30 1:20; ${blocks}`, { targetId: 25, freshId: 0 }];
testGuards(addDeadCase, deadCase, oneCase, {
  'id-in-use': { freshId: 10 },
  'case-may-be-taken: an irrelevant mask': `irrelevant(11); ${selecting('OpBitwiseAnd %int %undef %int_1')}`,
  'case-may-be-taken: within the mask': selecting('OpBitwiseAnd %int %undef %int_7'),
  'case-may-be-taken: within the narrow type': [`${int64}; ${selecting('OpUConvert %long %uint_1')}`, { word: [7, 0] }],
  'case-may-be-taken: below the modulus': [selecting('OpUMod %uint %uint_0 %uint_1'), { word: [0] }],
  'case-may-be-taken: a modulus of zero': selecting('OpUMod %uint %uint_1 %uint_0'),
  'case-may-be-taken: the old default loses its edge': [
    '10 merge(30) switch 25 0:20; 20 -> 30; 25 -> 30; 30',
    { word: [] },
  ],
  'case-may-be-taken: a default with a detour': ['10 merge(30) switch 30 0:30; 30', { word: [], ...detour('%int_2') }],
  'case-may-be-taken: the substitute is no constant': detour('%undef'),
  'case-may-be-taken: the substitute has another type': detour('%uint_0'),
  'case-may-be-taken: the substitute is the literal': detour('%int_7'),
  'case-may-be-taken: no constant for the literal': { word: [9], ...detour('%int_2') },
  'case-may-be-taken: a detour of an irrelevant selector': [`irrelevant(%int_0); ${oneCase}`, detour('%int_2')],
  'wrong-target: another function': { targetId: '%start' },
  'wrong-target: unreachable': '10 merge(30) switch 20; 20; 30',
  'wrong-target: a back edge': { targetId: 10 },
  'wrong-phi-values: too few': `${oneCase} %31 = phi %int_1 %10 %int_2 %20`,
  'wrong-phi-values: the edge is not new': { freshId: 0, phiId: ['%int_1'] },
  'breaks-dominance': '10 merge(30) switch 20; 20 %21 = sum -> 30; 30 %31 = use %21',
  'breaks-structure: a new block into the middle of a case': [into25('20 -> 25; 25 -> 30; 30')[0], { targetId: 25 }],
  'breaks-structure: past the merge block': into25('20 -> 30; 30 -> 25; 25'),
  'breaks-structure: deep into a case': into25('20 -> 22; 22 -> 25; 25 -> 30; 30'),
  'breaks-structure: to a block with two entrances': into25('20 -> 25; 22 -> 25; 25 -> 30; 30'),
  'breaks-structure: into a selection': into25('20 merge(27) -> 25|27; 25 -> 27; 27 -> 30; 30'),
  'breaks-structure: straight to a continue target': [
    '5 -> 6; 6 loop(40,25) -> 10; 10 merge(30) switch 30 1:20; 20 -> 25; 30 -> 40; 25 -> 6; 40',
    { targetId: 25, freshId: 0 },
  ],
  'case-may-be-taken: no case lists the selector': ['10 merge(30) switch 30 1:30; 30', { word: [] }],
});

const ifThen = '10 merge(30) -> 20|30; 20 -> 30; 30';
const toSwitch = {
  headerId: 10,
  freshId: 50,
  trueId: '%int_1',
  falseId: '%int_0',
  defaultIsTrue: false,
  listsBoth: false,
};
testGuards(replaceConditionalWithSwitch, toSwitch, ifThen, {
  'id-in-use': { freshId: 10 },
  'not-a-conditional: no block': { headerId: 99 },
  'not-a-conditional: no merge instruction': '5 merge(30) -> 10|25; 10 -> 25|20; 20 -> 30; 25; 30',
  'not-a-conditional: a switch': oneCase,
  'not-a-conditional: unreachable': `5; ${ifThen}`,
  'not-a-conditional: a kernel': `kernel; ${ifThen}`,
  'not-a-conditional: breaks': '5 merge(40) switch 10; 10 merge(30) -> 40|30; 30 -> 40; 40',
  'wrong-constants: undefined': { trueId: '%undef' },
  'wrong-constants: two types': { trueId: '%uint_1' },
  'breaks-structure: the arms meet early': '10 merge(30) -> 20|25; 20 -> 27; 25 -> 27; 27 -> 30; 30',
  'breaks-structure: a case would fall into an earlier one': [
    '10 merge(30) -> 20|25; 25 -> 20; 20 -> 30; 30',
    { listsBoth: true },
  ],
});

testGuards(replaceSwitchWithConditionals, { headerId: 10, freshId: [50, 51, 52], keepsSwitch: true }, oneCase, {
  'not-a-switch-without-fall-through: no switch': { headerId: 20 },
  'not-a-switch-without-fall-through: no case': '10 merge(30) switch 30; 30',
  'no-such-constant: for a literal': '10 merge(30) switch 30 9:20; 20 -> 30; 30',
  'no-such-constant: no bool type': `noBool; ${oneCase}`,
  'id-in-use': { freshId: [50, 51, 10] },
  'breaks-structure: a nested break': [
    '10 merge(30) switch 30 1:20; 20 merge(25) -> 22|25; 22 -> 30; 25 -> 30; 30',
    { keepsSwitch: false },
  ],
});
