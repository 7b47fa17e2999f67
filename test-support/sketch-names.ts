// The names that a sketch need not declare.

const blockOf = (name: string, member: string) =>
  `%${name} = OpTypeStruct %${member}; OpDecorate %${name} Block; OpMemberDecorate %${name} 0 Offset 0`;

const NAMED = {
  void: 'OpTypeVoid',
  void_fn: 'OpTypeFunction %void',
  bool: 'OpTypeBool',
  true: 'OpConstantTrue %bool',
  false: 'OpConstantFalse %bool',
  int: 'OpTypeInt 32 1',
  uint: 'OpTypeInt 32 0',
  float: 'OpTypeFloat 32',
  long: 'OpTypeInt 64 1; OpCapability Int64',
  ulong: 'OpTypeInt 64 0; OpCapability Int64',
  double: 'OpTypeFloat 64; OpCapability Float64',
  // These two may only be loaded, stored and converted.
  half: 'OpTypeFloat 16; OpCapability StorageBuffer16BitAccess',
  short: 'OpTypeInt 16 1; OpCapability StorageBuffer16BitAccess',
  matrix: 'OpTypeMatrix %float2 2',
  pair: 'OpTypeStruct %int %float',
  strided: 'OpTypeArray %int %uint_2; OpDecorate %strided ArrayStride 4',
  list: 'OpTypeRuntimeArray %int; OpDecorate %list ArrayStride 4',
  image: 'OpTypeImage %int 2D 0 0 0 2 R32i',
  texture: 'OpTypeImage %float 2D 0 0 0 1 Unknown',
  sampler: 'OpTypeSampler',
  sampled: 'OpTypeSampledImage %texture',
  spec: 'OpSpecConstant %int 1; OpDecorate %spec SpecId 0',
  buffer: 'OpVariable %StorageBuffer_block_int StorageBuffer',
  glsl: 'OpExtInstImport "GLSL.std.450"',
  callee: 'OpFunction %void None %void_fn %callee_start = OpLabel OpReturn OpFunctionEnd',
  debug: 'OpExtInstImport "OpenCL.DebugInfo.100"',
  file: 'OpString "a"',
  debug_source: 'OpExtInst %void %debug DebugSource %file',
  debug_unit: 'OpExtInst %void %debug DebugCompilationUnit 1 4 %debug_source GLSL',
  debug_int: 'OpExtInst %void %debug DebugTypeBasic %file %uint_32 Signed',
  debug_local: 'OpExtInst %void %debug DebugLocalVariable %file %debug_int %debug_source 1 1 %debug_unit FlagIsLocal',
  debug_expression: 'OpExtInst %void %debug DebugExpression',
};

const PHYSICAL = `OpCapability PhysicalStorageBufferAddresses; OpExtension "SPV_KHR_physical_storage_buffer";
  OpMemoryModel PhysicalStorageBuffer64 GLSL450`;

/** Such as %int2, %int_5, %int_minus1, %array2_int, %struct_int, %block_int, %Private_int and %var_Private_int. */
const PATTERNS: [RegExp, (name: string, ...parts: string[]) => string][] = [
  [/^([a-z]+)([234])$/, (name, type, count) => `%${name} = OpTypeVector %${type} ${count}`],
  [/^([a-z]+)_(minus)?(\d+)$/, (name, type, sign, n) => `%${name} = OpConstant %${type} ${sign ? '-' : ''}${n}`],
  [/^array(\d+)_(\w+)$/, (name, count, type) => `%${name} = OpTypeArray %${type} %uint_${count}`],
  [/^struct_(\w+)$/, (name, type) => `%${name} = OpTypeStruct %${type}`],
  [/^block_(\w+)$/, blockOf],
  [/^null_(\w+)$/, (name, type) => `%${name} = OpConstantNull %${type}`],
  [/^undef_(\w+)$/, (name, type) => `%${name} = OpUndef %${type}`],
  [/^var_([A-Za-z]+)_(\w+)$/, (name, storage, type) => `%${name} = OpVariable %${storage}_${type} ${storage}`],
  [
    /^([A-Z][A-Za-z]+)_(\w+)$/,
    (name, storage, type) =>
      `%${name} = OpTypePointer ${storage} %${type}; ${/^Physical/.test(storage) ? PHYSICAL : ''}`,
  ],
  // A function that returns the type, and one that takes it.
  [
    /^gives_(\w+)$/,
    (name, type) => `%fn_${name} = OpTypeFunction %${type};
      %${name} = OpFunction %${type} None %fn_${name} %in_${name} = OpLabel OpUnreachable OpFunctionEnd`,
  ],
  [
    /^takes_(\w+)$/,
    (name, type) => `%fn_${name} = OpTypeFunction %void %${type}; %${name} = OpFunction %void None %fn_${name}
      %of_${name} = OpFunctionParameter %${type} %in_${name} = OpLabel OpReturn OpFunctionEnd`,
  ],
];

/** Empty for a name that is not known. */
export function declarationOf(name: string): string {
  if (name in NAMED) return `%${name} = ${NAMED[name]}`;
  for (const [pattern, declare] of PATTERNS) {
    const parts = pattern.exec(name);
    if (parts) return declare(name, ...parts.slice(1));
  }
  return '';
}
