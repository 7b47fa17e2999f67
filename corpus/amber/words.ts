// The words of an AmberScript, taken one at a time.
import { InputError } from '../../files/input-error.ts';
import type { SourceText } from '../languages/includes.ts';

/** Space, a comment, or a backslash that continues the line. */
const GAP = /(?:[^\S\n]|\0|#.*|\\\n)*/y;
const WORD = /"(?:[^"\\]|\\.)*"|[^\s]+/y;
const INTEGER = /^(-?\d+|0x[\da-f]+)$/i;
const DECIMAL = /^(-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan)$/i;

/** An integer is kept whole, as it may have 64 bits. */
export type Literal = number | bigint;

export class Words {
  private readonly text: string;
  private at = 0;
  private line = 1;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/\r\n?/g, '\n');
  }

  /** `FILE:LINE` of the word that was last looked at. */
  get place(): string {
    return `${this.path}:${this.line}`;
  }

  fault(message: string): InputError {
    return new InputError(`${this.place}: ${message}`);
  }

  /** The next word of this line. */
  peek(): string | undefined {
    GAP.lastIndex = this.at;
    this.advance(GAP.exec(this.text)?.[0] ?? '');
    WORD.lastIndex = this.at;
    return WORD.exec(this.text)?.[0];
  }

  /** Goes on to the next line that has a word, unless this one has. False at the end of the file. */
  hasMore(): boolean {
    while (this.peek() === undefined && this.at < this.text.length) this.advance('\n');
    return this.at < this.text.length;
  }

  take(what: string): string {
    const word = this.peek();
    if (word === undefined) throw this.fault(`expected ${what}`);
    this.advance(word);
    return /^".*"$/s.test(word) ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word;
  }

  takeIf(keyword: string): boolean {
    return this.peek() === keyword && this.take(keyword) === keyword;
  }

  expect(keyword: string): void {
    if (!this.takeIf(keyword)) throw this.unexpected(keyword);
  }

  unexpected(what: string): InputError {
    const word = this.peek();
    return this.fault(`expected ${what}${word === undefined ? '' : `, not ${word.slice(0, 40)}`}`);
  }

  get isAtNumber(): boolean {
    const word = this.peek() ?? '';
    return INTEGER.test(word) || DECIMAL.test(word);
  }

  literal(): Literal {
    if (!this.isAtNumber) throw this.unexpected('a number');
    const word = this.take('a number');
    return INTEGER.test(word) ? BigInt(word) : Number(word);
  }

  natural(): number {
    if (!/^(\d{1,10}|0x[\da-f]{1,8})$/i.test(this.peek() ?? '')) throw this.unexpected('a whole number');
    return Number(this.take('a number'));
  }

  /** What the next word names among `known`. */
  named<T>(known: ReadonlyMap<string, T>, what: string): T {
    const name = this.take(`the name of a ${what}`);
    const found = known.get(name);
    if (found === undefined) throw this.fault(`there is no ${what} ${name}`);
    return found;
  }

  restOfLine(): string[] {
    const rest: string[] = [];
    while (this.peek() !== undefined) rest.push(this.take('a word'));
    return rest;
  }

  endLine(): void {
    if (this.peek() !== undefined) throw this.unexpected('the end of the line');
  }

  /** Calls `read` for as long as the next word is not END. */
  untilEnd(read: () => void): void {
    const { place } = this;
    while (this.hasMore()) {
      if (this.takeIf('END')) return;
      read();
    }
    throw new InputError(`${place}: this has no END`);
  }

  /** The lines after this one, up to END. Amber would also stop at those letters within a word. */
  rawText(): SourceText {
    this.endLine();
    const end = /(?<![\w\\])END[^\S\n]*(#.*)?$/gm;
    end.lastIndex = this.at;
    const found = end.exec(this.text);
    if (!found) throw this.fault('this has no END');
    const source = { path: this.path, firstLine: this.line + 1, text: this.text.slice(this.at + 1, found.index) };
    this.advance(this.text.slice(this.at, found.index + 'END'.length));
    return source;
  }

  private advance(passed: string): void {
    this.at += passed.length;
    for (let at = passed.indexOf('\n'); at >= 0; at = passed.indexOf('\n', at + 1)) this.line++;
  }
}
