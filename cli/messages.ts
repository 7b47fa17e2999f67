/** Progress and summaries go to stderr, which leaves stdout to results. */
export function inform(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

/** A result, for people to read. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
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

/** A compiler's words, or a file's name, must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => ('\n\t'.includes(character) ? character : '?'));
}

/** Whether stderr can show a line that is rewritten in place. */
export function isLive(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}

/** Replaces that line, where there can be one. An empty one clears it. */
export function showLive(line: string): void {
  if (isLive()) process.stderr.write(`\r\x1b[K${printable(line).slice(0, (process.stderr.columns || 80) - 1)}`);
}
