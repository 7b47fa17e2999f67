/** What a tool's line of the versions says of its year: a date, SPIRV-Tools' `2023.1`, or Mesa's `22.3`. */
const YEARS = [/\bv?20(\d\d)\.\d\b/, /\bMesa (\d\d)\.\d/, /\b20(\d\d)-\d\d-\d\d/];

/** A version without the path of its program. */
export function withoutPath(line: string): string {
  return line.replace(/ \(\/.*\)$/, '').replace(/^(compiler: ).*\//, '$1');
}

/** The year of the tool under test, if that was before last year. */
export function oldYearOf([line = '']: readonly string[], now = new Date()): number | undefined {
  const digits = line.startsWith('compiler: ')
    ? undefined
    : YEARS.map((year) => year.exec(withoutPath(line))?.[1]).find(Boolean);
  const year = 2000 + Number(digits);
  return year < now.getFullYear() - 1 ? year : undefined;
}
