/** Progress and summaries go to stderr, which leaves stdout to results. */
export function inform(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function warn(message: string): void {
  inform(`warning: ${message}`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}
