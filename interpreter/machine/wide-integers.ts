const EXACT_LIMIT = 2n ** 53n;
/** The cell of the first listed integer. It is far out of bounds as an index, as the integer itself is. */
const FIRST_CELL = 2 ** 60;
const CELL_STEP = 256;

/**
 * Between integers and cells. A cell holds an integer of up to 32 bits as unsigned, and one of 64 bits as signed. One
 * that a double cannot hold is listed here, so equal integers still have equal cells.
 */
export class WideIntegers {
  private readonly listed: bigint[] = [];
  private readonly cells = new Map<bigint, number>();

  get count(): number {
    return this.listed.length;
  }

  /** Makes the cells of all but the first `count` meaningless. */
  keep(count: number): void {
    for (const value of this.listed.splice(count)) this.cells.delete(value);
  }

  cellOf(value: bigint, width: number): number {
    if (width <= 32) return Number(BigInt.asUintN(width, value));
    const wrapped = BigInt.asIntN(width, value);
    if (wrapped < EXACT_LIMIT && wrapped > -EXACT_LIMIT) return Number(wrapped);
    let cell = this.cells.get(wrapped);
    if (cell === undefined) {
      cell = FIRST_CELL + CELL_STEP * (this.listed.push(wrapped) - 1);
      this.cells.set(wrapped, cell);
    }
    return cell;
  }

  integerOf(cell: number, width: number, isSigned: boolean): bigint {
    const value = cell >= FIRST_CELL ? (this.listed[(cell - FIRST_CELL) / CELL_STEP] ?? 0n) : BigInt(cell);
    return isSigned ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  }
}
