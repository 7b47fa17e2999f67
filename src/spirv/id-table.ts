import type { Id } from './instruction.ts';

const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;
const EMPTY_PAGE: readonly undefined[] = Array.from({ length: PAGE_SIZE });

/** A map from ids that reads like an array, in pages so that a huge id costs no memory. */
export class IdTable<T> {
  private readonly pages: ((T | undefined)[] | undefined)[] = [];

  get(id: Id): T | undefined {
    const number = id >>> PAGE_BITS;
    return number < this.pages.length ? this.pages[number]?.[id & (PAGE_SIZE - 1)] : undefined;
  }

  set(id: Id, value: T | undefined): void {
    const number = id >>> PAGE_BITS;
    let page = number < this.pages.length ? this.pages[number] : undefined;
    if (!page) {
      page = EMPTY_PAGE.slice();
      this.pages[number] = page;
    }
    page[id & (PAGE_SIZE - 1)] = value;
  }
}
