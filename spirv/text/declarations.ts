import { Op } from '../enums.generated.ts';
import { coreGrammar } from '../grammar.ts';
import type { Id } from '../instruction.ts';
import type { OperandContext } from '../operands.ts';
import { decodeString } from '../strings.ts';
import { FLOAT_FORMATS } from './floats.ts';
import type { NumberType } from './numbers.ts';

/** What earlier instructions say about the literals of later ones. Unlike a `Module`, it takes any order. */
export class Declarations implements OperandContext {
  private readonly numberTypes = new Map<Id, NumberType>();
  private readonly valueTypes = new Map<Id, Id>();
  private readonly sets = new Map<Id, string>();

  note(opcode: Op, typeId: Id, id: Id, operands: readonly number[]): void {
    const [width, variety] = operands;
    if (typeId !== 0) this.valueTypes.set(id, typeId);
    else if (opcode === Op.ExtInstImport) this.sets.set(id, decodeString(operands));
    else if (opcode === Op.TypeInt && width > 0 && width <= 64)
      this.numberTypes.set(id, { width, isSigned: variety !== 0 });
    else if (opcode === Op.TypeFloat) {
      const encoding = coreGrammar.kind('FPEncoding').enumerants.get(variety)?.names[0];
      const format = FLOAT_FORMATS.get(encoding ?? width);
      if (format && width <= 64) this.numberTypes.set(id, { width, isSigned: false, format });
    }
  }

  numberType(type: Id): NumberType | undefined {
    return this.numberTypes.get(type);
  }

  numberTypeOfValue(value: Id): NumberType | undefined {
    return this.numberTypes.get(this.valueTypes.get(value) ?? 0);
  }

  literalWordsOf(value: Id): number {
    return (this.numberTypeOfValue(value)?.width ?? 0) > 32 ? 2 : 1;
  }

  extendedSetName(set: Id): string {
    // Later versions of this set only add to the first.
    return (this.sets.get(set) ?? '').replace(/^(NonSemantic\.Shader\.DebugInfo)\.\d+$/, '$1.100');
  }
}
