const KEPT_BYTES = 32 * 1024;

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
    return `${this.head}${missing > 0 ? `\n[${missing} bytes left out]\n` : ''}${this.tail}`;
  }
}
