import type { Seed } from '../case/seed.ts';
import { InputError } from '../files/input-error.ts';
import type { Block } from '../spirv/block.ts';
import { branchIf, selectionMerge, statement, value } from '../spirv/build.ts';
import { entryPointsReaching, listInInterfaces } from '../spirv/call-graph.ts';
import { ExecutionModel, Op, StorageClass } from '../spirv/enums.generated.ts';
import type { Id } from '../spirv/instruction.ts';
import { floatOfWords, floatWords } from '../spirv/literals.ts';
import { componentCountOf, componentTypeOf, findFloatType, pointeeOf } from '../spirv/types.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import type { KnownUniform } from '../transformations/engine/facts/uniforms.ts';
import { isFunctionDefinition } from '../transformations/shared/calls/debug-instructions.ts';

/**
 * A fragment shader that writes red and then skips its old body, behind a condition that is false at run time.
 * Two float uniforms of different known values make that condition one that no compiler can fold.
 */
export function forceRenderRed(seed: Seed): Uint32Array {
  const context = new Context(seed);
  const { module, edit } = context;
  const entryPoint = module.entryPoints.toArray().find(({ operands }) => operands[0] === ExecutionModel.Fragment);
  const main = module.function(entryPoint?.operands[1] ?? 0);
  if (!main) throw new InputError('forcing red needs a fragment shader');
  const outputs = module.withOpcode(Op.Variable).filter(({ operands }) => operands[0] === StorageClass.Output);
  if (outputs.length !== 1)
    throw new InputError(`forcing red needs one output variable, and there are ${outputs.length}`);
  const colour = pointeeOf(module, outputs[0].typeId);
  const float = findFloatType(module, 32);
  if (componentCountOf(module, colour) !== 4 || componentTypeOf(module, colour) !== float) {
    throw new InputError('forcing red needs an output variable of type vec4');
  }

  const [zero, one] = [0, 1].map((number) => declared(context, Op.Constant, float, floatWords(number, 32)));
  const body = main.entry;
  const exit = edit.appendBlock(main, module.bound);
  edit.append(exit, statement(Op.Return));
  const entry = edit.insertBlockBefore(body, module.bound);
  for (const at of body.body.toArray())
    if (at.opcode === Op.Variable || isFunctionDefinition(module, at)) edit.move(entry.body, at);
  const red = edit.append(entry, value(Op.CompositeConstruct, colour, module.bound, one, zero, zero, one));
  edit.append(entry, statement(Op.Store, outputs[0].id, red.id));
  listInInterfaces(edit, outputs[0].id, entryPointsReaching(main));
  const never = falseCondition(context, entry, float);
  edit.append(entry, selectionMerge(exit.id));
  edit.append(entry, branchIf(never, body.id, exit.id));
  return writeModule(module);
}

function declared({ module, edit }: Context, opcode: Op, type: Id, operands: readonly number[]): Id {
  return edit.requireGlobal(opcode, type, operands, () => module.bound);
}

function falseCondition(context: Context, block: Block, float: Id): Id {
  const { module, edit, facts } = context;
  const bool = declared(context, Op.TypeBool, 0, []);
  const known = facts.uniforms.all.filter(({ type }) => type === float);
  const numberOf = ({ words }: KnownUniform): number => floatOfWords(words, 32);
  const [smallest, ...others] = known.toSorted((a, b) => numberOf(a) - numberOf(b));
  const largest = others.at(-1);
  if (!largest || numberOf(largest) === numberOf(smallest)) return declared(context, Op.ConstantFalse, bool, []);

  const load = ({ variable, descriptor }: KnownUniform): Id => {
    const uint = declared(context, Op.TypeInt, 0, [32, 0]);
    const indexes = descriptor.index.map((index) => declared(context, Op.Constant, uint, [index]));
    const pointerType = declared(context, Op.TypePointer, 0, [StorageClass.Uniform, float]);
    const pointer = edit.append(block, value(Op.AccessChain, pointerType, module.bound, variable, ...indexes));
    listInInterfaces(edit, variable, entryPointsReaching(block.fn));
    return edit.append(block, value(Op.Load, float, module.bound, pointer.id)).id;
  };
  const operands = [load(smallest), load(largest)];
  return edit.append(block, value(Op.FOrdGreaterThan, bool, module.bound, ...operands)).id;
}
