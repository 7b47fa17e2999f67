// A finding as a case for the optimiser's tests, in test/opt of SPIRV-Tools.
import { InputError } from '../../files/input-error.ts';
import { newestMinorVersionOf, RELAXATIONS, setterOf } from '../../spirv/environment.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { minorVersionOf } from '../../spirv/version.ts';
import type { TargetSpec } from '../../targets/spec.ts';
import { cppString } from './cpp-text.ts';
import { passClassOf, passesOf, validationFor } from './passes.ts';
import { type Exported, notesOn, type Reproducer } from './reproducer.ts';
import { wrongOutputOf } from './wrong-output.ts';

/** SPIR-V 1.4 changed the rules for interfaces and buffers. A module of any version before it may pass for this one. */
const LAST_OF_THE_OLD_RULES = 3;

/** `vulkan1.1spv1.4` is `SPV_ENV_VULKAN_1_1_SPIRV_1_4`. */
function environmentConstant(name: string): string {
  const words = name
    .replace(/^spv/, 'universal')
    .replace('spv', 'spirv')
    .replace(/([\d.]+)embedded$/, 'embedded$1');
  return `SPV_ENV_${words
    .match(/[a-z]+|\d+/g)
    ?.join('_')
    .toUpperCase()}`;
}

function textOf(name: string, words: Uint32Array): string {
  return `const std::string ${name} = ${cppString(`\n${disassemble(words, { rawIds: true, header: false })}`)};`;
}

/** Statements that run the passes, expect success and a valid module, and leave its text in `optimized`. */
function runOf(reproducer: Reproducer): { environment: string; statements: string[] } {
  const passes = passesOf(reproducer);
  const validation = validationFor(reproducer);
  const minor = minorVersionOf(reproducer.words);
  const relaxations = RELAXATIONS.filter((name) => validation[name]).map(
    (name) => `${setterOf(name)}(ValidatorOptions(), true);`,
  );
  // The fixture gives a module the newest version of its environment.
  const newest = validation.targetEnv ? newestMinorVersionOf(validation.targetEnv) : minor;
  const pass = passes.length === 1 && (newest === minor || newest <= LAST_OF_THE_OLD_RULES) && passClassOf(passes[0]);
  if (pass) {
    const args = ['text', '/* skip_nop = */ true', '/* do_validation = */ true', ...pass.args];
    const statements = [
      ...relaxations,
      'SetTargetEnv(env);',
      'SetAssembleOptions(SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);',
      'std::string optimized;',
      'Pass::Status status;',
      `std::tie(optimized, status) = SinglePassRunAndDisassemble<${pass.name}>(`,
      `    ${args.join(', ')});`,
      'ASSERT_NE(Pass::Status::Failure, status);',
    ];
    return { environment: validation.targetEnv ?? `spv1.${minor}`, statements };
  }
  const statements = [
    ...relaxations,
    'SpirvTools tools(env);',
    'tools.SetMessageConsumer(consumer());',
    'std::vector<uint32_t> binary;',
    'ASSERT_TRUE(tools.Assemble(text, &binary,',
    '                           SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS));',
    `binary[1] = 0x00010${minor.toString(16)}00;  // SPIR-V 1.${minor}`,
    'Optimizer optimizer(env);',
    'optimizer.SetMessageConsumer(consumer());',
    `const std::vector<std::string> flags = {${passes.map((flag) => `"${flag}"`).join(', ')}};`,
    'ASSERT_TRUE(optimizer.RegisterPassesFromFlags(flags));',
    'OptimizerOptions()->val_options_ = *ValidatorOptions();',
    'std::vector<uint32_t> output;',
    'ASSERT_TRUE(',
    '    optimizer.Run(binary.data(), binary.size(), &output, OptimizerOptions()));',
    'std::string optimized;',
    'ASSERT_TRUE(tools.Disassemble(output, &optimized));',
    'EXPECT_TRUE(tools.Validate(output.data(), output.size(), ValidatorOptions()))',
    '    << optimized;',
  ];
  return { environment: validation.targetEnv ?? 'spv1.6', statements };
}

function comparisonWith(wrong: Uint32Array): string[] {
  return [
    '',
    textOf('miscompiled', wrong),
    '// Assembling both numbers their ids alike.',
    'std::vector<uint32_t> actual, wrong;',
    'ASSERT_TRUE(SpirvTools(env).Assemble(optimized, &actual));',
    'ASSERT_TRUE(SpirvTools(env).Assemble(miscompiled, &wrong));',
    'EXPECT_TRUE(actual != wrong) << "This computes a wrong result:\\n" << optimized;',
  ];
}

const unlessWindows = (line: string): string[] => ['#ifndef _WIN32', line, '#endif'];

export async function exportSpirvTools(given: Reproducer, target: TargetSpec | undefined): Promise<Exported> {
  const { folder, record, timeMs } = given;
  const { type } = record.targetSpec;
  if (type !== 'spirv-opt')
    throw new InputError(
      `${folder}: only a finding of spirv-opt can be its test, and this is one of a ${type} target; try --format vitest`,
    );
  if (target && target.type !== type) throw new InputError('for this format, --target must be spirv-opt[:PATH]');
  // Before anything is run.
  passesOf(given);
  const wrong = record.kind === 'wrong-result' ? await wrongOutputOf(given, target) : undefined;
  const reproducer = wrong?.reproducer ?? given;
  const { environment, statements } = runOf(reproducer);
  const hangs = record.kind === 'hang';
  const caveats = wrong
    ? [
        'These tests run no shader, so this one only rules out the known wrong output. With the fix, match the right code instead.',
      ]
    : [];
  const body = [
    textOf('text', reproducer.words),
    '',
    `const spv_target_env env = ${environmentConstant(environment)};`,
    ...(hangs ? unlessWindows(`alarm(${Math.ceil(timeMs / 1000)});  // Ends the program if it hangs.`) : []),
    ...statements,
    ...(hangs ? unlessWindows('alarm(0);') : []),
    ...(wrong ? comparisonWith(wrong.words) : []),
  ];
  const name = record.id.match(/[a-z\d]+/gi)?.map((word) => word[0].toUpperCase() + word.slice(1)) ?? [];
  const lines = [
    ...notesOn(reproducer, caveats).map((note) => `// ${note}`),
    '// Put this file in test/opt, and add it to the sources in test/opt/CMakeLists.txt.',
    '',
    '#include <string>',
    '#include <tuple>',
    '#include <vector>',
    ...(hangs ? unlessWindows('#include <unistd.h>') : []),
    '',
    '#include "spirv-tools/optimizer.hpp"',
    '#include "test/opt/pass_fixture.h"',
    '',
    'namespace spvtools {',
    'namespace opt {',
    'namespace {',
    '',
    'using SpvmorphTest = PassTest<::testing::Test>;',
    '',
    `TEST_F(SpvmorphTest, Finding${name.join('')}) {`,
    ...body.map((line) => (line === '' || line.startsWith('#') ? line : `  ${line}`)),
    '}',
    '',
    '}  // namespace',
    '}  // namespace opt',
    '}  // namespace spvtools',
  ];
  return { text: `${lines.join('\n')}\n`, caveats };
}
