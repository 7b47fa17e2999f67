import type { TransformationAddFunction } from '../../../../proto/messages.generated.ts';
import { branch, branchIf, selectionMerge, statement, value } from '../../../../spirv/build.ts';
import { Op } from '../../../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../../../spirv/instruction.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Module } from '../../../../spirv/module.ts';
import type { Proposer } from '../../../engine/generation/proposer.ts';
import { asDonorFunction, type DonorFunction } from './donors.ts';
import { deadFunction } from './draft.ts';
import { Importer } from './importer.ts';
import { Translation } from './translation.ts';

/** The most instructions that one donation takes from a donor, callees included. */
const LARGEST_DONATION = 300;
const MIXERS: readonly Op[] = [Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseXor, Op.BitwiseAnd, Op.BitwiseOr];

/** The message for a function of some donor, or of the variant itself, after the steps that add what it needs. */
export function donate(proposer: Proposer): TransformationAddFunction | undefined {
  const { module, donors, choose, room } = proposer;
  // Stand-ins, clamps and limiters add to what is taken.
  let budget = Math.min(LARGEST_DONATION, room() / 2);
  const drawFunction = ({ functions }: Module): DonorFunction | undefined => {
    const fn = choose.find(functions, (at) => (asDonorFunction(at)?.size ?? Number.POSITIVE_INFINITY) <= budget, 8);
    return fn && asDonorFunction(fn);
  };
  const donor = choose.find(donors, drawFunction, 8) ?? module;
  const root = drawFunction(donor);
  if (!root) return budget > 0 ? synthesise(proposer) : undefined;

  const isLivesafe = root.canBeLivesafe && choose.chance(0.6);
  if (donor !== module) proposer.donorsDrawnOn.add(donor);
  const importer = new Importer(proposer, donor);
  const donated = new Map<Id, Id>();
  const tried = new Set([root.fn]);
  const translate = ({ fn, size, callees }: DonorFunction): TransformationAddFunction | undefined => {
    budget -= size;
    for (const callee of callees) {
      const candidate = tried.has(callee) ? undefined : asDonorFunction(callee);
      tried.add(callee);
      // A call to a function that stays behind gives way to a value.
      if (!candidate || candidate.size > budget || (isLivesafe && !candidate.canBeLivesafe)) continue;
      const message = translate(candidate);
      if (message && proposer.take('add_function', message)) donated.set(callee.id, message.instruction[0].resultId);
    }
    return new Translation(proposer, importer, fn, isLivesafe, donated).message();
  };
  return translate(root);
}

/** `f(a, b)`, which mixes its arguments one way or another according to which is less. */
function synthesise({ module, choose, supply, fresh }: Proposer): TransformationAddFunction {
  const uint = supply.intType();
  const [id, a, b, entry, isLess, arm, merge, first, second, result] = times(10, fresh);
  const label = (block: Id): Instruction => new Instruction(Op.Label, 0, block);
  const draft = [
    value(Op.Function, uint, id, 0, supply.functionType(uint, [uint, uint])),
    value(Op.FunctionParameter, uint, a),
    value(Op.FunctionParameter, uint, b),
    label(entry),
    value(choose.oneOf(MIXERS), uint, first, a, b),
    value(Op.ULessThan, supply.boolType(), isLess, a, b),
    selectionMerge(merge),
    branchIf(isLess, arm, merge),
    label(arm),
    value(choose.oneOf(MIXERS), uint, second, first, choose.oneOf([a, b])),
    branch(merge),
    label(merge),
    value(Op.Phi, uint, result, first, entry, second, arm),
    statement(Op.ReturnValue, result),
  ];
  const dead = deadFunction(module, draft, 0);
  return choose.chance() ? dead : { ...dead, isLivesafe: true, loopLimiterVariableId: fresh() };
}
