// What instructions are called in a cause, and which of them may stand in for one another.
import { Op } from '../../spirv/enums.generated.ts';
import { enumerantName, extendedGrammar, opcodeName, opcodeNamed } from '../../spirv/grammar.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isNonSemantic } from '../../spirv/non-semantic.ts';
import { isAccessChain, isConstant, isFixedConstant } from '../../spirv/opcodes.ts';
import { readModule } from '../../spirv/read-module.ts';
import { componentOpcodeOf, widthOf } from '../../spirv/types.ts';

export const CONSTANT = 'a constant';
const DYNAMIC_CHAIN = 'dynamic OpAccessChain';

export function nameOf(module: Module, { opcode, operands, block }: Instruction): string {
  if (opcode === Op.ExtInst)
    return extendedGrammar(module.extendedSetName(operands[0]))?.instruction(operands[1])?.names[0] ?? 'OpExtInst';
  if (opcode === Op.SpecConstantOp) return `specialised ${opcodeName(operands[0])}`;
  if (isFixedConstant(opcode)) return CONSTANT;
  if (opcode === Op.Variable && !block) return `${enumerantName('StorageClass', operands[0])} OpVariable`;
  if (opcode === Op.Decorate) return enumerantName('Decoration', operands[1]) ?? 'OpDecorate';
  if (opcode === Op.MemberDecorate) return enumerantName('Decoration', operands[2]) ?? 'OpMemberDecorate';
  if (!isAccessChain(opcode)) return opcodeName(opcode);
  return operands.slice(1).every((index) => isConstant(module.opcodeOf(index))) ? 'OpAccessChain' : DYNAMIC_CHAIN;
}

/** Such as `OpTypeInt 16`: that of the result's components, or for a comparison of what it compares. */
export function numberTypeOf(module: Module, { typeId, operands, idSlots }: Instruction): string {
  const type = [typeId, ...idSlots.map((slot) => module.typeOf(operands[slot]))].find((id) => widthOf(module, id) > 0);
  return type ? `${opcodeName(componentOpcodeOf(module, type))} ${widthOf(module, type)}` : '';
}

/** Whatever a module computes, it needs some of these to read its inputs, take its paths and write its outputs. */
const PLUMBING = new Set(
  `Variable Load Store AccessChain Undef Branch BranchConditional SelectionMerge Return ReturnValue Unreachable`
    .split(' ')
    .map((name) => `Op${name}`),
);

export function isPlumbing(name: string): boolean {
  return PLUMBING.has(name);
}

/** The instructions that compute: those of the functions' blocks, after the operations on specialisation constants. */
export function codeOf(module: Module): Instruction[] {
  return [
    ...module.globals.toArray().filter(({ opcode }) => opcode === Op.SpecConstantOp),
    ...module.functions.flatMap(({ blocks }) => blocks.flatMap(({ body }) => body.toArray())),
  ].filter((instruction) => !isNonSemantic(module, instruction));
}

export function tellingNamesIn(module: Module): string[] {
  return [...new Set(codeOf(module).map((at) => nameOf(module, at)))].filter((name) => !isPlumbing(name)).sort();
}

/** The names that say what a reduced module is about. */
export function essentialInstructionsOf(words: Uint32Array): string[] {
  const module = readModule(words);
  const telling = tellingNamesIn(module);
  return telling.length > 0 ? telling : [...new Set(codeOf(module).map((at) => nameOf(module, at)))].sort();
}

const core = (names: string): string[] => names.split(/\s+/).map((name) => `Op${name}`);
const relations = (prefix: string): string =>
  `${prefix}LessThan ${prefix}LessThanEqual ${prefix}GreaterThan ${prefix}GreaterThanEqual`;

/** The members of a family take the same operands, and one rule of a compiler often serves several of them. */
const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  'integer arithmetic': core('IAdd ISub IMul'),
  'a bitwise operation': core('BitwiseAnd BitwiseOr BitwiseXor'),
  'an integer division': core('SDiv UDiv SRem SMod UMod'),
  'a shift': core('ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic'),
  'an integer comparison': core(`IEqual INotEqual ${relations('S')} ${relations('U')}`),
  'a float comparison': core(
    `FOrdEqual FOrdNotEqual FUnordEqual FUnordNotEqual ${relations('FOrd')} ${relations('FUnord')}`,
  ),
  'float arithmetic': core('FAdd FSub FMul FDiv'),
  'a float remainder': core('FRem FMod'),
  'a logical operation': core('LogicalAnd LogicalOr LogicalEqual LogicalNotEqual'),
  'an integer negation': core('SNegate Not'),
  'a bit-field extraction': core('BitFieldSExtract BitFieldUExtract'),
  'a change of width': core('SConvert UConvert'),
  'a conversion to float': core('ConvertSToF ConvertUToF'),
  'a conversion from float': core('ConvertFToS ConvertFToU'),
  'extended arithmetic': core('IAddCarry ISubBorrow UMulExtended SMulExtended'),
  'a vote of components': core('Any All'),
  'a derivative': core('DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse'),
  'an atomic update': core(`AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr
    AtomicXor AtomicExchange`),
  'an atomic step': core('AtomicIIncrement AtomicIDecrement'),
  'a subgroup reduction': core(`GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin GroupNonUniformUMin
    GroupNonUniformSMax GroupNonUniformUMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor`),
  'a kill': core('Kill TerminateInvocation'),
  'an integer bound': ['SMin', 'SMax', 'UMin', 'UMax'],
  'a float bound': ['FMin', 'FMax', 'NMin', 'NMax'],
  'an integer clamp': ['SClamp', 'UClamp'],
  'a float clamp': ['FClamp', 'NClamp'],
  'a rounding': ['Round', 'RoundEven', 'Trunc', 'Floor', 'Ceil'],
  'a search for a bit': ['FindILsb', 'FindSMsb', 'FindUMsb'],
};

const SPECIALISED = 'specialised ';
const plainNameOf = (name: string): string => name.replace(SPECIALISED, '');

export function familyOfName(name: string): string | undefined {
  const family = Object.keys(FAMILIES).find((label) => FAMILIES[label].includes(plainNameOf(name)));
  return family && (name.startsWith(SPECIALISED) ? `${family} of specialisation constants` : family);
}

export interface Sibling extends Pick<Instruction, 'opcode' | 'operands'> {
  readonly name: string;
}

/** What the instruction would be as each other member of its family. */
export function siblingsOf(module: Module, instruction: Instruction): Sibling[] {
  const { opcode, operands } = instruction;
  const own = plainNameOf(nameOf(module, instruction));
  const others = Object.values(FAMILIES).find((names) => names.includes(own)) ?? [];
  return others
    .filter((name) => name !== own)
    .map((name) => {
      if (opcode === Op.ExtInst) return { name, opcode, operands: operands.with(1, glslNumberOf(name)) };
      const other = opcodeNamed(name.slice(2)) as number;
      if (opcode === Op.SpecConstantOp) return { name: SPECIALISED + name, opcode, operands: operands.with(0, other) };
      return { name, opcode: other, operands };
    });
}

function glslNumberOf(name: string): number {
  const grammar = extendedGrammar('GLSL.std.450');
  return grammar?.opcodes.find((number) => grammar.instruction(number)?.names[0] === name) as number;
}
