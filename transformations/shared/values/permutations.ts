/** Whether it lists each number below `length` once. */
export function isPermutation(indexes: readonly number[], length: number): boolean {
  return indexes.length === length && indexes.toSorted((a, b) => a - b).every((index, at) => index === at);
}
