import { expect, test } from 'vitest';
import { randomFor } from '../../fuzz/random.ts';
import { generate } from '../../fuzz/variants/generate.ts';
import { SynonymType } from '../../proto/messages.generated.ts';
import { StorageClass } from '../../spirv/enums.generated.ts';
import { fixture } from '../../test-support/fixture.ts';
import { testGuards } from '../../test-support/guard-tables.ts';
import { END } from '../../test-support/sketch.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { addLocalVariable } from '../kinds/memory/add-local-variable.ts';
import { pushIdThroughVariable } from '../kinds/memory/push-id-through-variable.ts';
import { addSynonym } from '../kinds/synonyms/add-synonym.ts';

const { before: seed } = fixture({
  stage: 'GLCompute',
  header: 'OpCapability Float16\nOpCapability StorageBuffer16BitAccess',
  annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset 4
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %rounded FPRoundingMode RTZ
    OpDecorate %rounded_pair FPRoundingMode RTZ`,
  globals: `
    %half = OpTypeFloat 16
    %half2 = OpTypeVector %half 2
    %float2 = OpTypeVector %float 2
    %pair = OpConstantComposite %float2 %float_0 %float_1
    %block = OpTypeStruct %half %half2
    %block_ptr = OpTypePointer StorageBuffer %block
    %half_ptr = OpTypePointer StorageBuffer %half
    %half2_ptr = OpTypePointer StorageBuffer %half2
    %buffer = OpVariable %block_ptr StorageBuffer`,
  body: `
    %entry = OpLabel
    %rounded = OpFConvert %half %float_1
    %rounded_pair = OpFConvert %half2 %pair
    %first = OpAccessChain %half_ptr %buffer %int_0
    %second = OpAccessChain %half2_ptr %buffer %int_1
    OpStore %first %rounded
    OpStore %second %rounded_pair
    OpReturn`,
});

test('a conversion with a rounding mode is never put to another use than its store', () => {
  for (let index = 0; index < 40; index++) {
    const { words } = generate(seed, randomFor(1, index), { length: 80 });
    expect.soft(validate(words, {}), `variant ${index}`).toBeUndefined();
  }
});

const ROUNDED = 'OpCapability Float16; %11 = OpFConvert %half %float_1; %Function_half';

testGuards(addSynonym, {
  given: ROUNDED,
  message: {
    resultId: 11,
    synonymType: SynonymType.COPY_OBJECT,
    synonymFreshId: 50,
    insertBefore: END,
    allowDecorated: true,
  },
  refusals: { 'rounded-value-is-not-stored': ['OpDecorate %11 FPRoundingMode RTZ'] },
});

testGuards(pushIdThroughVariable, {
  given: ROUNDED,
  message: {
    valueId: 11,
    valueSynonymId: 50,
    variableId: 51,
    initializerId: '%null_half',
    variableStorageClass: StorageClass.Function,
    instructionDescriptor: END,
  },
  refusals: { 'rounded-value-is-not-stored': ['OpDecorate %11 FPRoundingMode RTZ'] },
});

testGuards(addLocalVariable, {
  given: `version 1.6; %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"; %7 = OpFunctionParameter %int;
    %debug_unit = OpExtInst %void %debug DebugCompilationUnit %uint_1 %uint_4 %debug_source %uint_2;
    %debug_int = OpExtInst %void %debug DebugTypeBasic %file %uint_32 %uint_4 %uint_0;
    %debug_local = OpExtInst %void %debug DebugLocalVariable %file %debug_int %debug_source %uint_1 %uint_1 %debug_unit %uint_4`,
  message: { freshId: 50, typeId: '%Function_int', functionId: '%helper', initializerId: '%int_1' },
  refusals: {
    'variable-after-non-semantic-instruction': [
      '%7 = OpFunctionParameter %int %8 = OpExtInst %void %debug DebugValue %debug_local %7 %debug_expression',
    ],
  },
});
