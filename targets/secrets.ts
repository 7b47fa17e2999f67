// What a target's settings hold that must reach no finding, report or server.
import { split } from 'shlex';
import { bufferOf, type FileContent } from '../files/write.ts';
import { placeholdersIn } from './placeholders.ts';
import type { TargetSettings } from './target.ts';

export const MASK = '***';

/** A shorter value, such as the 1 of a switch, is no secret, and masking it would garble every log. */
const SHORTEST = 4;
const NAME =
  '[\\w.-]*(?:token|secret|passw|passphrase|pwd|credential|bearer|cookie|licen[cs]e|apikey|accesskey|' +
  'auth(?!or\\b)|(?<![a-z])(?:key|pat|sig|signature|session|user)(?![a-z]))[\\w.-]*';
const VALUE = `(?:"([^"]+)"|'([^']+)'|([^\\s\\0'"]+))`;

/** Each finds a credential in a command's words, which are joined by NUL. It is the last group that matched. */
const CREDENTIALS = [
  new RegExp(`(?:^|\\0)${NAME}=([^\\0]+)`, 'gi'),
  new RegExp(`${NAME}=${VALUE}`, 'gi'),
  new RegExp(`[?&;]${NAME}=([^\\s\\0&#'"]+)`, 'gi'),
  new RegExp(`(?:^|\\0)-${NAME}\\0(?!-)([^\\0]+)`, 'gi'),
  new RegExp(`\\s-${NAME}\\s+(?!-)${VALUE}`, 'gi'),
  new RegExp(`${NAME}"?:\\s*(?!//)(?:(?:Bearer|Basic|Token)\\s+)?${VALUE}`, 'gi'),
  /\b(?:Bearer|Basic)\s+([^\s\0'"]+)/g,
  /(?:[\s\0]-u[\s\0]+['"]?|:\/\/)[^\s\0/:@]*:([^\s\0/'"]+(?=@)|[^\s\0/'"]*[^\s\0/'"\d][^\s\0/'"]*(?![^\s\0'"]))/g,
  /:\/\/([^\s\0/:@'"]+)@/g,
  /\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|AKIA|eyJ)[\w.-]{12,})/g,
];
const INHERITED = /token|secret|passw|credential|auth$|(?:^|_)(?:api_?)?key$/i;

/** A placeholder, or a variable that a shell in the command will look up. */
function isStandIn(value: string): boolean {
  return /^\$|\{(?:in|out)\}/.test(value) || [...placeholdersIn([value])].some((name) => value === `{${name}}`);
}

function credentialsIn(words: readonly string[]): string[] {
  const text = words.join('\0');
  return CREDENTIALS.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.findLast(Boolean) ?? ''));
}

function wordsOf(location: string): string[] {
  try {
    return split(location);
  } catch {
    // A broken command is refused elsewhere, with a message that must not show its secrets.
    return location.split(/\s+/);
  }
}

/** The forms in which a log may echo a value. */
function spellingsOf(value: string): string[] {
  const decoded = new URLSearchParams(`v=${value}`).get('v') ?? value;
  const escaped = [encodeURIComponent(value), JSON.stringify(value).slice(1, -1), value.replaceAll("'", `'"'"'`)];
  return [value, decoded, ...escaped, ...value.split(/\r?\n/).map((line) => line.trim())];
}

type Holder = Pick<TargetSettings, 'location' | 'args' | 'env' | 'publicEnv'>;

function secretsOf({ location = '', args = [], env, publicEnv }: Holder): string[] {
  // The command is also stored as it was typed, where quoting may have changed how a value is spelt.
  const asTyped = credentialsIn([location]).filter((value) => !value.includes(' '));
  const inCommand = [...credentialsIn([...wordsOf(location), ...args]), ...asTyped];
  // A target inherits our own environment, and may print it.
  const inherited = Object.entries(process.env).flatMap(([name, value = '']) =>
    INHERITED.test(name) && !publicEnv.includes(name) && value.length >= 2 * SHORTEST ? value : [],
  );
  return [
    ...inCommand.filter((value) => !isStandIn(value)),
    ...Object.entries(env).flatMap(([name, value]) => [
      publicEnv.includes(name) ? '' : value,
      ...credentialsIn([value]),
    ]),
    ...inherited,
  ];
}

export class Secrets {
  /** The longest first, as one may hold another. */
  readonly values: readonly string[];

  constructor(...targets: readonly Holder[]) {
    const spellings = targets.flatMap(secretsOf).flatMap(spellingsOf);
    this.values = [...new Set(spellings.filter(({ length }) => length >= SHORTEST))].sort(
      (a, b) => b.length - a.length,
    );
  }

  mask(text: string): string {
    return this.values.reduce((masked, value) => masked.replaceAll(value, MASK), text);
  }

  /** For a file that the target wrote. It keeps its length, so that a module stays one. */
  maskFile(content: FileContent): Buffer {
    const bytes = Buffer.from(bufferOf(content));
    for (const value of this.values)
      for (let at = bytes.indexOf(value); at >= 0; at = bytes.indexOf(value, at + 1))
        bytes.fill('*', at, at + Buffer.byteLength(value));
    return bytes;
  }
}
