// How a fork server greets whoever started it. AFL++ changed that in version 4.20, and both forms are understood.
import type { Socket } from 'node:net';

/** The server reads its orders from this descriptor, and answers on the next. */
export const ORDERS_DESCRIPTOR = 198;

const CLASSIC_MAP_BYTES = 2 ** 16;
const OLD = { hasOptions: 0x80000001, hasMapSize: 0x40000000, error: 0xf800008f };
const NEW = { version: 0x41464c01, hasMapSize: 0x1, hasDictionary: 0x800, error: 0xeffe0000 };

const hasAll = (word: number, bits: number): boolean => (word & bits) >>> 0 === bits;

export class ServerEnded extends Error {}

/** Both sides speak in words of four bytes. */
export class Channel {
  private wake = (): void => {};

  constructor(
    private readonly orders: Socket,
    private readonly answers: Socket,
  ) {
    // Whatever goes wrong with either shows as the end of the answers.
    for (const socket of [orders, answers]) socket.on('error', () => {}).unref();
    answers.on('readable', () => this.wake()).on('close', () => this.wake());
  }

  send(word: number): void {
    this.orders.write(new Uint8Array(Uint32Array.of(word).buffer));
  }

  /** Rejects with `ServerEnded`. */
  async receive(): Promise<number> {
    return new Uint32Array(Uint8Array.from(await this.bytes(4)).buffer)[0];
  }

  async bytes(count: number): Promise<Buffer> {
    for (;;) {
      const read: Buffer | null = this.answers.read(count);
      if (read?.length === count) return read;
      if (read || this.answers.destroyed) throw new ServerEnded();
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }

  close(): void {
    this.orders.destroy();
    this.answers.destroy();
  }
}

/** Answers how many bytes of the map the program uses. Rejects with `ServerEnded` if it will not serve. */
export async function shakeHands(channel: Channel): Promise<number> {
  const greeting = await channel.receive();
  if (hasAll(greeting, NEW.error) || hasAll(greeting, OLD.error)) throw new ServerEnded();
  // Its last byte counts the versions, of which we know the first.
  if (greeting >>> 8 === NEW.version >>> 8 && greeting !== NEW.version) throw new ServerEnded();
  // An old server that offers more takes the first order to run as a no.
  if (greeting !== NEW.version)
    return hasAll(greeting, OLD.hasOptions + OLD.hasMapSize) ? ((greeting & 0xfffffe) >> 1) + 1 : CLASSIC_MAP_BYTES;
  channel.send(~greeting);
  const options = await channel.receive();
  const mapBytes = options & NEW.hasMapSize ? await channel.receive() : CLASSIC_MAP_BYTES;
  if (options & NEW.hasDictionary) await channel.bytes(await channel.receive());
  if ((await channel.receive()) !== NEW.version) throw new ServerEnded();
  return mapBytes;
}
