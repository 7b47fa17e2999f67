// Which functions of a donor can be given away. The answers are kept, as donors outlive variants.

import type { Block } from '../../../../spirv/block.ts';
import { calleesOf } from '../../../../spirv/call-graph.ts';
import { Op } from '../../../../spirv/enums.generated.ts';
import { perFunction, type SpirvFunction } from '../../../../spirv/function.ts';
import { sizeOfBlocks } from '../../../shared/graph/block-copies.ts';
import { switchNaming } from '../../../shared/graph/branch-rules.ts';
import { valuesStrandedBy } from '../../../shared/graph/new-edges.ts';
import { backEdgeBlockOf } from '../livesafety.ts';

export interface DonorFunction {
  readonly fn: SpirvFunction;
  readonly size: number;
  readonly callees: readonly SpirvFunction[];
  /** Whether every loop can take a limiter. */
  readonly canBeLivesafe: boolean;
}

const SMALLEST = 4;
const LARGEST = 200;

/** Undefined for a function whose size or control flow would not suit every recipient. */
export const asDonorFunction: (fn: SpirvFunction) => DonorFunction | undefined = perFunction(describeDonorFunction);

function describeDonorFunction(fn: SpirvFunction): DonorFunction | undefined {
  const { module, blocks } = fn;
  const size = sizeOfBlocks(fn.blocks);
  if (size < SMALLEST || size > LARGEST || !module.isShader || module.hasUnknownOpcodes) return undefined;
  if (!blocks.every(suitsEveryVersion)) return undefined;
  return { fn, size, callees: calleesOf(fn), canBeLivesafe: blocks.every(canTakeLimiter) };
}

/** SPIR-V 1.6 and maximal reconvergence each forbid a shape that others allow. */
function suitsEveryVersion(block: Block): boolean {
  const { opcode, operands } = block.terminator;
  if (opcode === Op.BranchConditional && operands[1] === operands[2]) return false;
  if (opcode === Op.Switch && block.fn.module.literalWordsOf(operands[0]) > 1) return false;
  const mayJoin = block.isMergeOrContinueTarget || block.isLoopHeader || switchNaming(block) !== undefined;
  return mayJoin || block.predecessors.length <= 1;
}

function canTakeLimiter(header: Block): boolean {
  const from = header.isLoopHeader ? backEdgeBlockOf(header) : undefined;
  const merge = header.mergeBlock as Block;
  if (!from || from.successors.includes(merge)) return true;
  return from.terminator.opcode === Op.Branch && merge.isReachable && valuesStrandedBy(from, merge).length === 0;
}
