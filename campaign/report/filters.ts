// Filters that need no script: a choice is a radio button, and a style rule hides what does not have its class.
import { Markup, markup } from './markup.ts';

export class Filters {
  private readonly values: readonly (readonly string[])[];

  /** Each item has one value for each title. */
  constructor(
    private readonly titles: readonly string[],
    private readonly items: readonly (readonly string[])[],
  ) {
    this.values = titles.map((_, facet) => [...new Set(items.map((item) => item[facet]))].sort());
  }

  classesOf(item: readonly string[]): string {
    return ['item', ...item.map((value, facet) => this.idOf(facet, value))].join(' ');
  }

  get style(): Markup {
    const ids = this.values.flatMap((values, facet) => values.map((value) => this.idOf(facet, value)));
    return new Markup(
      ids.map((id) => `.filters:has(#${id}:checked) ~ section .item:not(.${id}) { display: none; }\n`).join(''),
    );
  }

  get controls(): Markup {
    const choice = (facet: number, value: string): Markup => {
      const count = this.items.filter((item) => item[facet] === value).length;
      return markup`<label><input type="radio" name="f${facet}" id="${this.idOf(facet, value)}"> ${value} <span class="dim">${count}</span></label>`;
    };
    const groups = this.titles.map(
      (title, facet) =>
        markup`<fieldset><legend>${title}</legend><label><input type="radio" name="f${facet}" checked> all</label>${this.values[facet].map((value) => choice(facet, value))}</fieldset>\n`,
    );
    return markup`${this.items.length > 1 && markup`<form class="filters">${groups}</form>`}`;
  }

  private idOf(facet: number, value: string): string {
    return `f${facet}-${this.values[facet].indexOf(value)}`;
  }
}
