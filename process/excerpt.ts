const KEPT_BYTES = 32 * 1024;
// The line that a cut runs through goes, or the word if the line is long. A part of a secret could not be masked.
const CUT_END = /\n.{0,4096}$| \S{0,4096}$/;
const CUT_START = /^(?:.{0,4096}\n|\S{0,4096} )/;

/** The start and the end of a stream. */
export class Excerpt {
  total = 0;
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);

  add(chunk: Buffer): void {
    const room = KEPT_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    if (chunk.length > room) this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-KEPT_BYTES);
    this.total += chunk.length;
  }

  toString(): string {
    const missing = this.total - this.head.length - this.tail.length;
    if (missing === 0) return Buffer.concat([this.head, this.tail]).toString();
    const [head, tail] = [`${this.head}`.replace(CUT_END, ''), `${this.tail}`.replace(CUT_START, '')];
    return `${head}\n[${this.total - Buffer.byteLength(head + tail)} bytes left out]\n${tail}`;
  }
}
