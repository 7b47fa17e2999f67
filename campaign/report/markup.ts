// HTML and XML from templates in which every value is text, unless it is itself the result of a template.
import { stripVTControlCharacters } from 'node:util';

export class Markup {
  constructor(readonly source: string) {}
}

type Value = Markup | string | number | false | undefined | readonly Value[];

/** Characters that XML cannot hold, even escaped. */
const FORBIDDEN = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function render(value: Value): string {
  if (value instanceof Markup) return value.source;
  if (value === false || value === undefined) return '';
  if (typeof value === 'object') return value.map(render).join('');
  return stripVTControlCharacters(String(value))
    .replace(FORBIDDEN, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...values: readonly Value[]): Markup {
  return new Markup(parts.map((part, at) => part + render(values[at])).join(''));
}
