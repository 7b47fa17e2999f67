import { expect, test } from 'vitest';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { isTotal } from './totality.ts';

test.each([
  ['OpSDiv %int %n %int_2', true],
  ['OpSDiv %int %n %n', false],
  ['OpSDiv %int %n %int_0', false],
  ['OpShiftLeftLogical %int %n %int_2', true],
  ['OpShiftLeftLogical %int %n %int_32', false],
  ['OpBitFieldSExtract %int %n %int_2 %int_32', false],
  ['OpVectorShuffle %pair %zeros %zeros 0 0xffffffff', false],
  ['OpExtInst %float %glsl FAbs %float_1', true],
  ['OpExtInst %float %glsl Sqrt %float_1', false],
  ['OpExtInst %float %amd FMin3AMD %float_1 %float_1 %float_1', false],
  ['OpFMod %float %float_1 %float_0', false],
  ['OpConvertFToS %int %float_1', false],
])('whether %s is total: %s', (text, answer) => {
  const { module } = contextOf(
    fixture({
      header: `
      OpExtension "SPV_AMD_shader_trinary_minmax"
      %glsl = OpExtInstImport "GLSL.std.450" %amd = OpExtInstImport "SPV_AMD_shader_trinary_minmax"`,
      globals: '%int_32 = OpConstant %int 32 %pair = OpTypeVector %int 2 %zeros = OpConstantNull %pair',
      body: `%10 = OpLabel %n = OpIAdd %int %int_1 %int_1 %11 = ${text} OpReturn`,
    }),
  );
  expect(isTotal(module, module.definition(11))).toBe(answer);
});
