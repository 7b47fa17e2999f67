// A dead call brings the callee under the rules of the caller's stage.

import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { functionCall } from './function-call.ts';

const message = { freshId: 50, calleeId: 20, argumentId: [], instructionToInsertBefore: at(1, Op.Return) };
const vertexShader = (work, version = '1.3') =>
  fixture({
    stage: 'Vertex',
    version,
    facts: [{ blockIsDeadFact: { blockId: 1 } }],
    header: `
      OpCapability Geometry OpCapability RayTracingNV
      OpCapability InterpolationFunction OpCapability ShaderClockKHR OpCapability Int64
      OpExtension "SPV_NV_ray_tracing" OpExtension "SPV_KHR_shader_clock" %2 = OpExtInstImport "GLSL.std.450"`,
    globals: `
      %3 = OpTypePointer Input %float %4 = OpVariable %3 Input
      %5 = OpTypePointer Uniform %float %6 = OpVariable %5 Uniform
      %7 = OpConstant %uint 72 %8 = OpTypeInt 64 0`,
    functions: `%20 = OpFunction %void None %void_fn %21 = OpLabel ${work} OpReturn OpFunctionEnd`,
  });

test.each([
  ['callee-needs-another-stage', '%22 = OpDPdx %float %float_1', '1.3'],
  ['callee-needs-another-stage', '%22 = OpExtInst %float %2 InterpolateAtCentroid %4', '1.3'],
  ['callee-needs-another-stage', 'OpEmitVertex', '1.3'],
  ['callee-needs-another-stage', 'OpIgnoreIntersectionNV', '1.3'],
  ['variable-is-not-in-interface', '%22 = OpLoad %float %4', '1.3'],
  ['variable-is-not-in-interface', '%22 = OpLoad %float %6', '1.4'],
])('refuses: %s, for %s', (reason, work, version) =>
  expectRefusal(functionCall, message, vertexShader(work, version), reason),
);

test.each([
  ['callee-may-not-suit-stage', 'OpMemoryBarrier %uint_1 %7'],
  ['callee-may-not-suit-stage', '%22 = OpReadClockKHR %8 %uint_1'],
  ['variable-is-new-to-entry-point', '%22 = OpLoad %float %6'],
])('hazard: %s, for %s', (reason, work) => expectHazard(functionCall, message, vertexShader(work), reason));
