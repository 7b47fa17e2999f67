// Files travel between processes, and rest in a campaign's state, as base 64 inside JSON.
import { createHash } from 'node:crypto';
import type { FileContent } from '../files/write.ts';
import { bytesOf } from '../spirv/binary.ts';
import type { Files } from '../targets/target.ts';

/** Contents by file name. */
export type PackedFiles = Readonly<Record<string, string>>;

export function pack(content: FileContent): string {
  return Buffer.from(content instanceof Uint32Array ? bytesOf(content) : content).toString('base64');
}

export function unpack(text: string): Buffer {
  return Buffer.from(text, 'base64');
}

export function packFiles(files: Files): PackedFiles {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [name, pack(content)]));
}

/** The start of the SHA-256 of the value's JSON. */
export function digestOf(value: unknown, length = 16): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, length);
}
