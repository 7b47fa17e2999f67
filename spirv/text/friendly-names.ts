import { BuiltIn, Decoration, Op } from '../enums.generated.ts';
import { coreGrammar, enumerantName } from '../grammar.ts';
import type { Id, Instruction } from '../instruction.ts';
import { decodeString } from '../strings.ts';
import { Declarations } from './declarations.ts';
import { spellNumber } from './numbers.ts';

const LONGEST_NAME = 256;
const INTEGER_NAMES: Readonly<Record<number, string>> = { 8: 'char', 16: 'short', 32: 'int', 64: 'long' };

function nameOf(kind: string, value: number): string {
  return enumerantName(kind, value) ?? `${kind}${value}`;
}

/** Graphics built-ins go by their GLSL names, and those of kernels and subgroups by their own. */
function builtInName(builtIn: BuiltIn): string | undefined {
  const name = nameOf('BuiltIn', builtIn);
  if (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) return `${name}KHR`;
  if (builtIn >= BuiltIn.WorkDim && builtIn <= BuiltIn.SubgroupLocalInvocationId) return name;
  if (builtIn > BuiltIn.InstanceIndex && builtIn !== BuiltIn.BaseInstance) return undefined;
  return `gl_${name.replace(/Id$/, 'ID').replace('Workgroup', 'WorkGroup')}`;
}

/** The names that spirv-dis gives to ids: from OpName, else from what a built-in, type or constant is. */
export class FriendlyNames {
  private readonly names = new Map<Id, string>();
  /** Each name in use, and the next suffix to try for another id that wants it. */
  private readonly suffixes = new Map<string, number>();

  /** Ids that have a name keep it, so a second module can be named to match the first. */
  learn(instructions: readonly Instruction[]): this {
    const declarations = new Declarations();
    for (const instruction of instructions) {
      const { opcode, typeId, id, operands } = instruction;
      declarations.note(opcode, typeId, id, operands);
      if (id !== 0) this.offer(id, this.describe(instruction, declarations) ?? String(id));
      else if (opcode === Op.Name) this.offer(operands[0], decodeString(operands, 1));
      else if (opcode === Op.Decorate && operands[1] === Decoration.BuiltIn)
        this.offer(operands[0], builtInName(operands[2]));
    }
    return this;
  }

  of(id: Id): string {
    return this.names.get(id) ?? String(id);
  }

  private offer(id: Id, wish: string | undefined): void {
    if (wish === undefined || this.names.has(id)) return;
    const bytes = Buffer.from(wish).toString('latin1');
    const base = bytes.length > LONGEST_NAME ? String(id) : bytes.replace(/\W/g, '_') || '_';
    let name = base;
    let suffix = this.suffixes.get(base) ?? 0;
    while (this.suffixes.has(name)) name = `${base}_${suffix++}`;
    this.suffixes.set(name, 0).set(base, suffix);
    this.names.set(id, name);
  }

  private describe({ opcode, typeId, id, operands }: Instruction, declarations: Declarations): string | undefined {
    const [first, second] = operands;
    switch (opcode) {
      case Op.TypeVoid:
        return 'void';
      case Op.TypeBool:
        return 'bool';
      case Op.TypeInt:
        return second === 0 ? `u${INTEGER_NAMES[first] ?? first}` : (INTEGER_NAMES[first] ?? `i${first}`);
      case Op.TypeFloat:
        return declarations.numberType(id)?.format?.name ?? `fp${first}`;
      case Op.TypeVector:
        return `v${second}${this.of(first)}`;
      case Op.TypeMatrix:
        return `mat${second}${this.of(first)}`;
      case Op.TypeArray:
        return `_arr_${this.of(first)}_${this.of(second)}`;
      case Op.TypeRuntimeArray:
        return `_runtimearr_${this.of(first)}`;
      case Op.TypeNodePayloadArrayAMDX:
        return `_payloadarr_${this.of(first)}`;
      case Op.TypePointer:
        return `_ptr_${nameOf('StorageClass', first)}_${this.of(second)}`;
      case Op.TypeUntypedPointerKHR:
        return `_ptr_${nameOf('StorageClass', first)}`;
      case Op.TypeStruct:
        return `_struct_${id}`;
      case Op.TypePipe:
        return `Pipe${nameOf('AccessQualifier', first)}`;
      case Op.TypeOpaque:
        return `Opaque_${decodeString(operands)}`;
      case Op.TypeEvent:
      case Op.TypeDeviceEvent:
      case Op.TypeReserveId:
      case Op.TypeQueue:
      case Op.TypePipeStorage:
      case Op.TypeNamedBarrier:
        return coreGrammar.instruction(opcode)?.names[0].slice('OpType'.length);
      case Op.ConstantTrue:
        return 'true';
      case Op.ConstantFalse:
        return 'false';
      case Op.Constant: {
        const type = declarations.numberType(typeId);
        return type && `${this.of(typeId)}_${spellNumber(operands, type).replaceAll('-', 'n')}`;
      }
      default:
        return undefined;
    }
  }
}
