import { expect, test } from 'vitest';
import { assembleText, validate } from '../test-support/spirv-tools.ts';
import { forceRenderRed } from './force-render-red.ts';

test('a shader with debug information stays valid', () => {
  const words = assembleText(`
               OpCapability Shader
               OpExtension "SPV_KHR_non_semantic_info"
      %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
               OpMemoryModel Logical GLSL450
               OpEntryPoint Fragment %main "main" %colour
               OpExecutionMode %main OriginUpperLeft
       %name = OpString "main"
       %text = OpString "void main() {}"
       %void = OpTypeVoid
  %main_type = OpTypeFunction %void
       %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
      %float = OpTypeFloat 32
       %vec4 = OpTypeVector %float 4
        %out = OpTypePointer Output %vec4
     %colour = OpVariable %out Output
     %source = OpExtInst %void %debug DebugSource %name %text
       %unit = OpExtInst %void %debug DebugCompilationUnit %one %one %source %one
  %signature = OpExtInst %void %debug DebugTypeFunction %one %void
   %function = OpExtInst %void %debug DebugFunction %name %signature %source %one %one %unit %name %one %one
       %main = OpFunction %void None %main_type
      %entry = OpLabel
      %scope = OpExtInst %void %debug DebugScope %function
 %definition = OpExtInst %void %debug DebugFunctionDefinition %function %main
               OpReturn
               OpFunctionEnd`);
  expect(validate(words, {})).toBeUndefined();
  expect(validate(forceRenderRed({ words, facts: [], validation: {} }), {})).toBeUndefined();
});
