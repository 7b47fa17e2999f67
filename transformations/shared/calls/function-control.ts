// The hints and promises of an OpFunction.
import { functionsReaching } from '../../../spirv/call-graph.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { FunctionControl } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';

export const INLINING = FunctionControl.Inline | FunctionControl.DontInline;

export const INLINING_HINTS: readonly number[] = [0, FunctionControl.Inline, FunctionControl.DontInline];

export const PROMISES = FunctionControl.Pure | FunctionControl.Const;

/** Why `fn` may not start to write, or only to read, memory that outlives a call. */
export function promiseHazard(fn: SpirvFunction, writes: boolean): string | undefined {
  const broken = writes ? PROMISES : FunctionControl.Const;
  const promises = ({ definition }: SpirvFunction): boolean => (definition.operands[0] & broken) !== 0;
  if (promises(fn)) return 'breaks-function-control';
  return !fn.isEntryPoint && [...functionsReaching(fn)].some(promises) ? 'breaks-function-control' : undefined;
}

/** Clears Pure and Const from `fn` and its callers, as it now touches memory that it did not before. */
export function dropPromises(edit: Editor, fn: SpirvFunction): void {
  for (const { definition } of functionsReaching(fn)) {
    if (definition.operands[0] & PROMISES) edit.setOperand(definition, 0, definition.operands[0] & ~PROMISES);
  }
}
