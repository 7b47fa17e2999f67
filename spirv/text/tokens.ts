import { InputError } from '../../files/input-error.ts';

const BLANK = ' \t\r\n';
const PUNCTUATION = ',()';
const LONGEST_QUOTE = 60;

/** The words of assembly text, without its comments. Line breaks have no meaning in it. */
export class Tokens {
  readonly all: string[] = [];
  private readonly offsets: number[] = [];
  private position = 0;

  constructor(private readonly text: string) {
    for (let at = 0; at < text.length; ) {
      if (BLANK.includes(text[at])) at++;
      else if (text[at] === ';') at = text.indexOf('\n', at) + 1 || text.length;
      else {
        const end = PUNCTUATION.includes(text[at]) ? at + 1 : this.endOfWord(at);
        this.all.push(text.slice(at, end));
        this.offsets.push(at);
        at = end;
      }
    }
  }

  get leadingComments(): string {
    return this.text.slice(0, this.offsets[0]);
  }

  get isDone(): boolean {
    return this.position >= this.all.length;
  }

  /** Whether the current instruction has no more operands. */
  get isAtInstruction(): boolean {
    return this.isDone || isOpcode(this.peek()) || this.peek(1) === '=';
  }

  peek(ahead = 0): string {
    return this.all[this.position + ahead] ?? '';
  }

  take(): string {
    return this.all[this.position++] ?? '';
  }

  /** Blames the line of the token taken last. */
  fail(message: string): never {
    this.failAt(this.offsets[Math.min(this.position, this.offsets.length) - 1] ?? 0, message);
  }

  private failAt(offset: number, message: string): never {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < offset; at = this.text.indexOf('\n', at + 1)) line++;
    throw new InputError(`line ${line}: ${message}`);
  }

  private endOfWord(start: number): number {
    const { text } = this;
    let isQuoted = false;
    let at = start;
    for (; at < text.length; at++) {
      const letter = text[at];
      if (letter === '\\') at++;
      else if (letter === '"') isQuoted = !isQuoted;
      else if (!isQuoted && (letter === ';' || BLANK.includes(letter) || PUNCTUATION.includes(letter))) break;
    }
    if (isQuoted) this.failAt(start, 'the string has no closing quote');
    return at;
  }
}

export function isOpcode(token: string): boolean {
  return /^Op[A-Z]/.test(token);
}

/** A token as an error message shows it: short, and with no control characters. */
export function quoted(token: string): string {
  if (token === '') return 'the end of the text';
  const shown = token.slice(0, LONGEST_QUOTE).replace(/\p{C}/gu, '?');
  return `'${shown}${token.length > LONGEST_QUOTE ? '...' : ''}'`;
}
