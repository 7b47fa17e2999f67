const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The words of a literal string: UTF-8, four bytes a word, ended by a zero byte. */
export function encodeString(text: string): number[] {
  const bytes = encoder.encode(text);
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  for (const [at, byte] of bytes.entries()) words[at >> 2] += byte * 2 ** (8 * (at & 3));
  return words;
}

export function decodeString(words: readonly number[], start = 0): string {
  const bytes: number[] = [];
  for (let at = start * 4; at < words.length * 4; at++) {
    const byte = (words[at >> 2] >>> (8 * (at & 3))) & 0xff;
    if (byte === 0) break;
    bytes.push(byte);
  }
  return decoder.decode(Uint8Array.from(bytes));
}

/** How many words the string at `start` takes, or 0 if it never ends. */
export function stringWordCount(words: readonly number[], start: number): number {
  for (let at = start; at < words.length; at++) {
    const word = words[at];
    if (!(word & 0xff && word & 0xff00 && word & 0xff0000 && word >>> 24)) return at - start + 1;
  }
  return 0;
}
