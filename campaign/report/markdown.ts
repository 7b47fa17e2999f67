// Keeps a compiler's words from being read as Markdown or HTML.
import { stripVTControlCharacters } from 'node:util';

/** A tracker takes a text with a NUL for binary, and a terminal obeys an escape. */
function plain(text: string): string {
  return stripVTControlCharacters(text.replaceAll('\r\n', '\n')).replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

export function codeBlock(given: string, language = ''): string {
  const text = plain(given);
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function codeSpan(given: string): string {
  const text = plain(given);
  const fence = fenceFor(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${fence}${padding}${text.replace(/\s+/g, ' ')}${padding}${fence}`;
}

export function tableRow(cells: readonly (string | number)[]): string {
  return `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
}

/** The first lines of a text, and a note of how many are left out. */
export function firstLines(text: string, count: number): string {
  const lines = text.trimEnd().split('\n');
  const shown = lines.slice(0, count).map((line) => (line.length > 400 ? `${line.slice(0, 400)}…` : line));
  return [...shown, ...(lines.length > count ? [`[${lines.length - count} more lines]`] : [])].join('\n');
}
