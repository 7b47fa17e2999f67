import { expect, test } from 'vitest';
import { Op } from '../../spirv/enums.generated.ts';
import { at, contextOf, fixture, useAt } from '../../test-support/fixture.ts';
import { defeatsPeer } from './peer-limits.ts';

function rowOfSelections(count) {
  const selections = Array.from({ length: count }, (_, index) => {
    const [header, left, right, merge] = [0, 1, 2, 3].map((offset) => `%${10 + 3 * index + offset}`);
    return `${header} = OpLabel OpSelectionMerge ${merge} None OpBranchConditional %true ${left} ${right}
      ${left} = OpLabel OpBranch ${merge} ${right} = OpLabel OpBranch ${merge}`;
  });
  return contextOf(fixture({ body: `${selections.join('\n')} %${10 + 3 * count} = OpLabel OpReturn` }));
}

test('no block gets a new ending where spirv-fuzz would take exponential time to check it', () => {
  const step = {
    kind: 'add_dead_break',
    message: { fromBlock: 11, toBlock: 13, breakConditionValue: true, phiId: [] },
  };
  expect(defeatsPeer(rowOfSelections(10), step)).toBe(false);
  expect(defeatsPeer(rowOfSelections(20), step)).toBe(true);
});

test('the index of a dynamic vector operation stays, but its vector may change', () => {
  const replacing = (operand) => ({
    kind: 'replace_id_with_synonym',
    message: { idUseDescriptor: useAt(5, at(6, Op.VectorExtractDynamic), operand), synonymousId: 7 },
  });
  expect([0, 1].map((operand) => defeatsPeer(rowOfSelections(1), replacing(operand)))).toEqual([false, true]);
});
