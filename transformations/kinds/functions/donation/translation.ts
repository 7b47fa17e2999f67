import type {
  AccessChainClampingInfo,
  LoopLimiterInfo,
  TransformationAddFunction,
} from '../../../../proto/messages.generated.ts';
import type { Block } from '../../../../spirv/block.ts';
import { statement, value } from '../../../../spirv/build.ts';
import { Effect, effectsOf } from '../../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../../spirv/function.ts';
import { type Id, Instruction } from '../../../../spirv/instruction.ts';
import type { Module } from '../../../../spirv/module.ts';
import { endsInvocation, isAccessChain, isMerge, isTerminator } from '../../../../spirv/opcodes.ts';
import { selectsComposites } from '../../../../spirv/select-rules.ts';
import { componentCountOf, isPointerType, pointeeOf, widthOf } from '../../../../spirv/types.ts';
import type { Proposer } from '../../../engine/generation/proposer.ts';
import { INLINING } from '../../../shared/calls/function-control.ts';
import { returnsVoid } from '../../../shared/calls/signature.ts';
import { mayKillAnywhere } from '../../../shared/calls/stages.ts';
import { isMemoryObject } from '../../../shared/pointers/pointers.ts';
import { unprovedIndexesOf } from '../livesafety.ts';
import { isTotal } from '../totality.ts';
import { deadFunction } from './draft.ts';
import type { Importer } from './importer.ts';

/** Unroll and DontUnroll, or Flatten and DontFlatten. The other bits are promises, or need operands. */
const HINTS = 3;
const NOT_FOR_KERNELS: readonly Op[] = [
  Op.BitFieldInsert,
  Op.BitFieldSExtract,
  Op.BitFieldUExtract,
  Op.BitReverse,
  Op.QuantizeToF16,
];

/**
 * Rewrites one donor function in the variant's terms, keeping its control flow. An instruction that would tie it to a
 * stage, a capability or a version, or that a livesafe function may not hold, gives way to some value of its type.
 */
export class Translation {
  private readonly donor: Module;
  private readonly draft: Instruction[] = [];
  /** 0 for a result that was left behind. */
  private readonly locals = new Map<Id, Id>();
  private readonly clamps: AccessChainClampingInfo[] = [];
  private anyResult: Id = 0;

  constructor(
    private readonly proposer: Proposer,
    private readonly importer: Importer,
    private readonly fn: SpirvFunction,
    private readonly isLivesafe: boolean,
    /** The donor's functions that the variant has already. */
    private readonly donated: ReadonlyMap<Id, Id>,
  ) {
    this.donor = fn.module;
  }

  message(): TransformationAddFunction | undefined {
    const { fn, importer, draft, proposer } = this;
    const returnType = importer.valueType(fn.returnType);
    if (returnType === 0) return undefined;
    if (!returnsVoid(fn)) this.anyResult = importer.anyConstant(returnType);
    const parameters = fn.parameters.filter((parameter) => this.typeOf(parameter) !== 0);
    const type = proposer.supply.functionType(
      returnType,
      parameters.map((parameter) => this.typeOf(parameter)),
    );
    const control = fn.definition.operands[0] & INLINING;
    draft.push(value(Op.Function, returnType, proposer.fresh(), control, type));
    for (const parameter of parameters) this.emit(parameter, Op.FunctionParameter, []);
    for (const { id, body } of fn.blocks) {
      draft.push(new Instruction(Op.Label, 0, this.use(id)));
      for (let at = body.first; at; at = at.next) if (!this.translate(at)) this.standIn(at);
    }
    const dead = deadFunction(proposer.module, draft, this.anyResult);
    return this.isLivesafe ? this.withSafeguards(dead) : dead;
  }

  private typeOf({ typeId }: Instruction): Id {
    return isPointerType(this.donor, typeId) ? this.importer.global(typeId) : this.importer.valueType(typeId);
  }

  /** Labels and values may be used before they are defined, and whether a value is kept follows from its type alone. */
  private use(id: Id): Id {
    const { donor, locals } = this;
    const definition = donor.definition(id) as Instruction;
    if (!definition.fn) return this.importer.global(id);
    const isCertain = definition.opcode === Op.Label || this.importer.valueType(definition.typeId) !== 0;
    if (isCertain && !locals.has(id)) locals.set(id, this.proposer.fresh());
    return locals.get(id) ?? 0;
  }

  private emit(original: Instruction, opcode: Op, operands: readonly number[]): true {
    const id = original.id && (this.use(original.id) || this.proposer.fresh());
    if (id !== 0) this.locals.set(original.id, id);
    this.draft.push(new Instruction(opcode, original.typeId && this.typeOf(original), id, operands));
    return true;
  }

  /** Keeps the first `count` operands. Answers false if one of them was left behind. */
  private copy(original: Instruction, count: number = original.operands.length): boolean {
    const operands = original.operands.slice(0, count);
    for (const slot of original.idSlots) {
      if (slot >= count) break;
      const isSet = original.opcode === Op.ExtInst && slot === 0;
      operands[slot] = isSet ? this.proposer.module.findImport('GLSL.std.450') : this.use(operands[slot]);
      if (operands[slot] === 0) return false;
    }
    return this.emit(original, original.opcode, operands);
  }

  private translate(original: Instruction): boolean {
    const { opcode, operands, typeId } = original;
    if (isMerge(opcode)) {
      const labels = operands.slice(0, opcode === Op.LoopMerge ? 2 : 1);
      return this.emit(original, opcode, [...labels.map((id) => this.use(id)), operands[labels.length] & HINTS]);
    }
    if (endsInvocation(opcode)) return this.end();
    if (isTerminator(opcode)) return this.copy(original);
    const mayBeKept = isPointerType(this.donor, typeId) || opcode === Op.FunctionCall || this.isComputation(original);
    if (opcode === Op.Store || opcode === Op.CopyMemory) return this.copy(original, 2);
    if (typeId === 0 || !(mayBeKept || opcode === Op.Load) || this.typeOf(original) === 0) return false;
    if (opcode === Op.Load) return !isPointerType(this.donor, typeId) && this.copy(original, 1);
    if (opcode === Op.Variable) return this.declare(original);
    if (opcode === Op.FunctionCall) return this.call(original);
    if (isAccessChain(opcode)) return this.index(original);
    return (opcode === Op.CopyObject || !isPointerType(this.donor, typeId)) && this.copy(original);
  }

  private isComputation(original: Instruction): boolean {
    const { donor, proposer } = this;
    const { opcode, operands, typeId, idSlots } = original;
    if (opcode === Op.Undef || opcode === Op.CopyLogical || donor.opcodeOf(typeId) === Op.TypeVoid) return false;
    if (idSlots.some((slot) => isPointerType(donor, donor.typeOf(operands[slot])))) return false;
    if (!proposer.module.isShader && NOT_FOR_KERNELS.includes(opcode)) return false;
    if (opcode === Op.Select && !selectsComposites(proposer.module)) {
      const isComponentwise = componentCountOf(donor, donor.typeOf(operands[0])) === componentCountOf(donor, typeId);
      if (!isComponentwise || donor.opcodeOf(typeId) > Op.TypeVector) return false;
    }
    return this.isLivesafe ? isTotal(donor, original) : (effectsOf(donor, original) & ~Effect.Partial) === 0;
  }

  private standIn(original: Instruction): void {
    const { donor, importer } = this;
    const { typeId, operands, idSlots, opcode } = original;
    const type = donor.opcodeOf(typeId) === Op.TypeVoid ? 0 : importer.valueType(typeId);
    if (type === 0) return;
    const source = idSlots.find((slot) => donor.typeOf(operands[slot]) === typeId && !donor.function(operands[slot]));
    const isUsable = source !== undefined && opcode !== Op.Phi;
    this.emit(original, Op.CopyObject, [isUsable ? this.use(operands[source]) : importer.anyConstant(type)]);
  }

  private end(): true {
    const mayKill = !this.isLivesafe && mayKillAnywhere(this.proposer.module);
    const leave = this.anyResult ? statement(Op.ReturnValue, this.anyResult) : statement(Op.Return);
    this.draft.push(mayKill ? statement(Op.Kill) : leave);
    return true;
  }

  private declare(original: Instruction): true {
    const type = this.typeOf(original);
    const own = original.operands.length > 1 ? this.importer.global(original.operands[1]) : 0;
    const initialiser = own || this.proposer.supply.null(pointeeOf(this.proposer.module, type));
    return this.emit(original, Op.Variable, [StorageClass.Function, initialiser]);
  }

  private call(original: Instruction): boolean {
    const { donor } = this;
    const [target, ...passed] = original.operands;
    const callee = this.donated.get(target);
    const operands = [callee ?? 0];
    for (const [at, parameter] of (donor.function(target) as SpirvFunction).parameters.entries()) {
      if (!callee || this.typeOf(parameter) === 0) continue;
      const argument = donor.definition(passed[at]) as Instruction;
      const fits = !isPointerType(donor, argument.typeId) || isMemoryObject(argument);
      operands.push(fits && this.typeOf(argument) === this.typeOf(parameter) ? this.use(argument.id) : 0);
    }
    return !operands.includes(0) && this.emit(original, Op.FunctionCall, operands);
  }

  private index(original: Instruction): boolean {
    const { donor, proposer } = this;
    const { module, supply, fresh } = proposer;
    const [base, ...indexes] = original.operands;
    if (indexes.some((id) => widthOf(donor, donor.typeOf(id)) !== 32)) return false;
    const operands = original.operands.map((id) => this.use(id));
    if (operands.includes(0)) return false;
    for (const [slot, most] of unprovedIndexesOf(module, { operands }, this.importer.global(donor.typeOf(base)))) {
      const isConstant = module.definition(operands[slot]) !== undefined;
      if (!isConstant && !this.isLivesafe) continue;
      const last = supply.scalar(this.importer.global(donor.typeOf(original.operands[slot])), [most]);
      if (isConstant) operands[slot] = last;
      else supply.boolType();
    }
    this.emit(original, original.opcode, operands);
    if (this.isLivesafe) {
      const compareAndSelectIds = indexes.map(() => ({ first: fresh(), second: fresh() }));
      this.clamps.push({ accessChainId: this.use(original.id), compareAndSelectIds });
    }
    return true;
  }

  private withSafeguards(dead: TransformationAddFunction): TransformationAddFunction {
    const { supply, choose, portable, fresh } = this.proposer;
    const loops = this.fn.blocks.filter((block) => block.isLoopHeader);
    if (loops.length > 0) {
      supply.pointerType(StorageClass.Function, supply.intType());
      supply.boolType();
      supply.integer(0);
      supply.integer(1);
    }
    return {
      ...dead,
      isLivesafe: true,
      loopLimiterVariableId: fresh(),
      loopLimitConstantId: loops.length > 0 ? supply.integer(choose.between(1, 5)) : 0,
      loopLimiterInfo: loops.map((header) => this.limiterFor(header)),
      accessChainClampingInfo: this.clamps,
      skipsIrrelevantConstants: !portable,
    };
  }

  private limiterFor(header: Block): LoopLimiterInfo {
    const { importer, proposer } = this;
    const { fresh } = proposer;
    const phiTypes = (header.mergeBlock as Block).phis.map(({ typeId }) => importer.valueType(typeId));
    return {
      loopHeaderId: this.use(header.id),
      loadId: fresh(),
      incrementId: fresh(),
      compareId: fresh(),
      logicalOpId: fresh(),
      phiId: phiTypes.filter((type) => type !== 0).map((type) => importer.anyConstant(type)),
    };
  }
}
