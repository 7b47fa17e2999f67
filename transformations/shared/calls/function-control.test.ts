import { expect, test } from 'vitest';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { promiseHazard } from './function-control.ts';

test.each([
  ['Const', 10, false, 'breaks-function-control'],
  ['Const', 20, false, 'breaks-function-control'],
  ['Pure', 20, true, 'breaks-function-control'],
  ['Pure', 20, false, undefined],
])('under a %s entry point, function %i, writing: %s', (control, id, writes, hazard) => {
  const { module } = contextOf(
    fixture({
      module: `
      OpCapability Shader OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %10 "main" %1 = OpTypeVoid %2 = OpTypeFunction %1
      %10 = OpFunction %1 ${control} %2 %11 = OpLabel %12 = OpFunctionCall %1 %20 OpReturn OpFunctionEnd
      %20 = OpFunction %1 None %2 %21 = OpLabel OpReturn OpFunctionEnd`,
    }),
  );
  expect(promiseHazard(module.function(id), writes)).toBe(hazard);
});
