// Where things lie among an invocation's cells.
import { StorageClass } from '../../spirv/enums.generated.ts';
import { POINTER_CELLS } from './layouts.ts';

/** Always an exact zero, which stands in for operands that an instruction lacks. */
export const ZERO_SLOT = 0;

/** Whether each invocation holds such a variable among its own cells. */
export function isOwnStorage(storage: StorageClass): boolean {
  return (
    storage === StorageClass.Function ||
    storage === StorageClass.Private ||
    storage === StorageClass.Input ||
    storage === StorageClass.Output ||
    storage === StorageClass.TaskPayloadWorkgroupEXT ||
    storage === StorageClass.UniformConstant
  );
}

export function contentSlot(variableSlot: number): number {
  return variableSlot + POINTER_CELLS;
}
