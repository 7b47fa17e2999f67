import type { AnyTransformation } from '../../engine/contract.ts';
import { addCaseForDefault } from './add-case-for-default.ts';
import { addDeadCase } from './add-dead-case.ts';
import { addEndlessLoop } from './add-endless-loop.ts';
import { addSwappingPhis } from './add-swapping-phis.ts';
import { makeSingleBlockLoop } from './make-single-block-loop.ts';
import { moveContinueTarget } from './move-continue-target.ts';
import { moveWorkIntoLoopHeader } from './move-work-into-loop-header.ts';
import { peelLoop } from './peel-loop.ts';
import { permuteSwitchCases } from './permute-switch-cases.ts';
import { remapSwitchSelector } from './remap-switch-selector.ts';
import { replaceConditionalWithSwitch } from './replace-conditional-with-switch.ts';
import { replaceSwitchWithConditionals } from './replace-switch-with-conditionals.ts';
import { rotateLoop } from './rotate-loop.ts';
import { runRegionsInLoop } from './run-regions-in-loop.ts';
import { splitLoop } from './split-loop.ts';
import { splitLoopHeader } from './split-loop-header.ts';
import { unrollLoop } from './unroll-loop.ts';
import { widenSwitchSelector } from './widen-switch-selector.ts';
import { wrapRegionInLoop } from './wrap-region-in-loop.ts';
import { wrapRegionInSwitch } from './wrap-region-in-switch.ts';
import { wrapRegionWithExits } from './wrap-region-with-exits.ts';

export const loopKinds: readonly AnyTransformation[] = [
  addCaseForDefault,
  addDeadCase,
  addEndlessLoop,
  addSwappingPhis,
  makeSingleBlockLoop,
  moveContinueTarget,
  moveWorkIntoLoopHeader,
  peelLoop,
  permuteSwitchCases,
  remapSwitchSelector,
  replaceConditionalWithSwitch,
  replaceSwitchWithConditionals,
  rotateLoop,
  runRegionsInLoop,
  splitLoopHeader,
  splitLoop,
  unrollLoop,
  widenSwitchSelector,
  wrapRegionInLoop,
  wrapRegionInSwitch,
  wrapRegionWithExits,
];
