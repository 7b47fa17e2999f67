/** Counts and CPU times by name, in the order in which they first came. */
export class Totals {
  private readonly sums = new Map<string, number>();

  of(what: string): number {
    return this.sums.get(what) ?? 0;
  }

  add(what: string, amount: number | boolean): void {
    this.sums.set(what, this.of(what) + Number(amount));
  }

  timed<T>(what: string, work: () => T): T {
    const before = process.cpuUsage();
    const result = work();
    const { user, system } = process.cpuUsage(before);
    this.add(`CPU ms ${what}`, (user + system) / 1000);
    return result;
  }

  print(): void {
    for (const [what, sum] of this.sums) console.log(`${Math.round(sum)}\t${what}`);
  }
}
