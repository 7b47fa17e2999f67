import { expect, test } from 'vitest';
import { causeOf } from './cause.ts';

test.each([
  [2, 'Assertion def failed in spvtools::opt::analysis::DefUseManager::AnalyzeInstUse'],
  [2, 'Assertion same size failed in spvtools::Optimizer::Run'],
  [2, 'Assertion one word failed in spvtools::opt::analysis::ScalarConstant::_'],
  [2, 'uncaught std::out_of_range: unordered_map::at'],
  [1, 'Assertion is float failed in spvtools::opt::InstructionFolder::FoldVectors'],
])('crashes in two passes are %i bugs with the signature %s', (bugs, signature) => {
  const keys = ['--ccp', '--loop-fusion'].map(
    (pass) => causeOf({ kind: 'crash', generic: false, signature, pass }).key,
  );
  expect(new Set(keys).size).toBe(bugs);
});
