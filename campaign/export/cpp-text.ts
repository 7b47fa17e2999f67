// Any text as a C++ string literal.

/** MSVC takes some 16,000 bytes in one literal. */
const LONGEST_PIECE = 12_000;
const LONGEST_LINE = 2_000;

function escaped(text: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const bytes = Buffer.from(text).toString('latin1');
  return `"${bytes.replace(/[^\w %=.,:-]/g, octal)}"`;
}

/** Adjacent literals: raw ones for plain lines, and escaped ones for lines that a raw one would not keep. */
export function cppString(text: string): string {
  const pieces: string[] = [];
  let plain = '';
  const endPlain = (): void => {
    if (plain) pieces.push(`R"(${plain})"`);
    plain = '';
  };
  for (const line of text.match(new RegExp(`[^\\n]{1,${LONGEST_LINE}}\\n?|\\n`, 'gu')) ?? []) {
    // A line that was cut has no newline, so its end could meet a quote at the start of the next.
    const isPlain = /^[ -~]*\n$/.test(line) && !line.includes(')"');
    if (!isPlain || plain.length > LONGEST_PIECE) endPlain();
    if (isPlain) plain += line;
    else pieces.push(escaped(line));
  }
  endPlain();
  return pieces.join('\n') || '""';
}
