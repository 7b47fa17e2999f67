/** Leaves out ever shorter runs of arguments, until no single one can go. */
export async function minimiseArguments<T>(
  start: readonly T[],
  stillFails: (candidate: readonly T[]) => Promise<boolean>,
): Promise<readonly T[]> {
  let best = start;
  for (let length = Math.ceil(best.length / 2); length > 0; ) {
    const before = best.length;
    for (let end = best.length; end > 0; end -= length) {
      const candidate = [...best.slice(0, Math.max(0, end - length)), ...best.slice(end)];
      if (await stillFails(candidate)) best = candidate;
    }
    if (length > 1) length = Math.ceil(Math.min(length, best.length) / 2);
    else if (best.length === before) break;
  }
  return best;
}
