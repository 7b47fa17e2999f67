// Boils what a failing tool printed down to one line that is the same for every hit of one bug.
import { stripVTControlCharacters } from 'node:util';
import { MASK, type Secrets } from '../targets/secrets.ts';
import { PARSING_FAILURE } from '../targets/vulkan/validators.ts';

const MAX_LENGTH = 200;
const MAX_LINE = 2000;
/** More would tell apart the callers of one faulty function. */
const FRAMES = 2;

const FILE_NAME =
  /\b[\w-]+\.(?:spv|spvasm|c|cc|cpp|cxx|h|hpp|rs|[gh]lsl|wgsl|frag|vert|comp|geom|tes[ce]|task|mesh|r(?:gen|int|[ac]hit|miss|call))\b/g;
const NAMING_WORD = /\b(function|variable|symbol|identifier|entry point|named|shader)(:? )([\w.$]+)/gi;
/** A word that ends its clause after "function" and the like is a name, whoever chose it. */
const NAME_AT_END = /\b((?:function|variable|symbol|identifier|named|entry point) )[\w.$]+(?=$|[,;:)]| \(| at | in )/gi;

/**
 * One line without ids, names, numbers, paths and addresses. `names` are the module's own, which a message may
 * hold without quotes.
 */
export function normalise(line: string, names: ReadonlySet<string> = new Set()): string {
  return line
    .slice(0, MAX_LINE)
    .replaceAll(MASK, '_')
    .replace(/'?\d+\[%[^\]]*\]'?/g, '_')
    .replace(/(?<!\w)(?:[`'\u2018][^'`\u2019]*['`\u2019]|"[^"\s]*")(?!\w)/g, '_')
    .replace(/(?<![\w>)])(?:[A-Za-z]:\\|[\w.~+-]*\/)[^\s:,;()'"]+/g, '_')
    .replace(FILE_NAME, '_')
    .replace(/[\w$]+\((?:[\w-]+;)+|[%@$][\w.]+/g, '_')
    .replace(NAME_AT_END, '$1_')
    .replace(NAMING_WORD, (all, word: string, gap: string, name: string) =>
      names.has(name.replace(/\.$/, '')) ? `${word}${gap}_` : all,
    )
    .replace(/(?<=: )\w+\s*$/, (last) => (names.has(last.trim()) ? '_' : last))
    .replace(/[\w$]+/g, (word) => (isVariable(word, names) ? '_' : word))
    .replace(/(?<!\w)[-+#]?_(?:[-+.,: ]+_(?!\w))*(?!\w)/g, '_')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_LENGTH);
}

/** A signature that was made from a log with secrets in it, as it would be made from the masked log. */
export function maskSignature(signature: string, { values }: Secrets): string {
  const forms = values
    .flatMap((value) => [value, normalise(value)])
    .filter((form) => /[A-Za-z]{4}/.test(form) || values.includes(form));
  return forms.reduce((masked, form) => masked.replaceAll(form, '_'), signature);
}

/** A name that is also a plain word stays: it is more likely part of the sentence. */
function isVariable(word: string, names: ReadonlySet<string>): boolean {
  return /\d|^[a-f]{8,}$/.test(word) || word === 'main' || (names.has(word) && !/^[A-Za-z][a-z]*$/.test(word));
}

/** A C++ function without its return type, parameters and template arguments. */
function bareFunction(text: string): string {
  let name = text.replace(/\(anonymous namespace\)::|\{anonymous\}::|\[abi:\w+\]/g, '');
  for (let last = ''; last !== name; ) [last, name] = [name, name.replace(/<[^<>]*>/g, '')];
  return (
    name
      .split('(')[0]
      .trim()
      .split(/[\s*&]+/)
      .pop() ?? ''
  ).replace(/\.(?:cold|isra|part|constprop)\b.*/, '');
}

/** Frames that only tell how the program died, or how it started. */
const RUNTIME_FRAME =
  /^(?:\?\?|_*(?:GI_|pthread_kill|libc_|assert|cxa_|asan|ubsan|msan|tsan|sanitizer|interceptor|gnu_cxx|Unwind|mem(?:cpy|move|set|cmp)|str(?:len|cmp))|(?:raise|abort|kill|_start|start_thread|clone3?|malloc|free|operator)$|std::)/;

/** With line tables alone, an inlined function has no namespace, and only its file shows that it is the library's. */
const LIBRARY_HEADER = /\/include\/c\+\+\/\S+$/;

const ITERATOR = /::(?:ForEach|WhileEach)\w*$/;

/** The innermost functions of a backtrace as gdb or a sanitizer prints it, if it names any. */
export function topFrames(log: string): string | undefined {
  const stack: string[] = [];
  for (const [, depth, frame] of log.matchAll(/^[ \t]*#(\d+) +(?:0x[\da-f]+ +(?:in )?)?(.{1,2000})/gm)) {
    if (depth === '0' && stack.length > 0) break;
    if (LIBRARY_HEADER.test(frame)) continue;
    const name = bareFunction(frame.replace(/ (?:at |from )?\S*[/:]\S*\d\)?$/, ''));
    if (name && !RUNTIME_FRAME.test(name) && !ITERATOR.test(name)) stack.push(name.split('::').slice(-2).join('::'));
  }
  // Where a recursion runs out of stack is chance; which functions recur is not.
  const recurring = new Set(stack.filter((name) => stack.filter((other) => other === name).length > 8));
  if (recurring.size > 0) return `recursion of ${[...recurring].sort()[0]}`;
  return [...new Set(stack)].slice(0, FRAMES).join(' < ') || undefined;
}

type Reader = (match: RegExpExecArray, tidy: (text: string) => string, log: string) => string;

const within = (place: string | undefined): string => (place ? ` in ${place}` : '');

/** Reports with a known shape, the most telling first. */
const REPORTS: readonly (readonly [RegExp, Reader])[] = [
  [
    /(?:ERROR|WARNING): (\w+Sanitizer): (.+?)(?: on | \(|:|$)/m,
    ([, tool, what], tidy, log) => `${tool}: ${tidy(what)}${within(topFrames(log))}`,
  ],
  [
    /([\w.-]+):\d+:\d+: runtime error: (.+)/,
    ([, file, what], tidy, log) => `runtime error: ${tidy(what)}${within(topFrames(log) ?? file)}`,
  ],
  [
    /^(?:.*?:\d+: (.+): )?.*?Assertion [`'\u2018](.+)['\u2019] failed/m,
    ([, place, test], tidy) => `Assertion ${tidy(test)} failed${within(place && tidy(bareFunction(place)))}`,
  ],
  [
    /Assertion failed: \((.+)\), function (\w+)/,
    ([, test, place], tidy) => `Assertion ${tidy(test)} failed${within(tidy(place))}`,
  ],
  [
    /terminate called after throwing an instance of '(.+)'(?:\s+what\(\): +(.+))?/,
    ([, type, what], tidy) => `uncaught ${type}${what ? `: ${tidy(what)}` : ''}`,
  ],
  [/LLVM ERROR: (Cannot select):.*? = (\S+)/, ([, what, node], tidy) => `LLVM ERROR: ${what}: ${tidy(node)}`],
  [/LLVM ERROR: .+/, ([line], tidy) => tidy(line)],
  [/^(?:(.+)\n)?UNREACHABLE executed/m, ([, what], tidy) => `UNREACHABLE executed${what ? `: ${tidy(what)}` : ''}`],
  [PARSING_FAILURE, ([, what], tidy) => `SPIR-V parsing FAILED: ${tidy(what)}`],
  [
    /NIR validation failed (.+)(?:[\s\S]*?^\s*error: (.+))?/m,
    ([, when, what], tidy) => `NIR validation failed ${tidy(when.replace(/ in \S+$/, ''))}: ${tidy(what ?? '')}`,
  ],
  [/panicked at (?:'(.+)', \S+|\S+\n(.+))/, ([, old, what], tidy) => `panic: ${tidy(old ?? what)}`],
  // naga lists the causes of an error from the outside in, and spells types out.
  [
    /^.+ is invalid: \n(?:\t.+\n)*\t(.+)(?=\nGenerating \S+ output requires validation)/m,
    ([, cause], tidy) => tidy(cause.replace(/ \(of type .*|, got .*|(?<=\w)\(vec.*/, '')),
  ],
];

const COMPLAINT =
  /error|fatal|fail|exception|assert|abort|panic|crash|invalid|unreachable|corrupt|cannot|unexpected|segmentation|\bbug\b|\bICE\b/i;
const NO_ERRORS =
  /\b(?:0|no|zero|without) (?:errors?|failures?|failed)\b|\b(?:errors?|failures?|failed) ?[:=] ?0\s*(?:$|[,;])/gi;
const ASIDE =
  /^(?:\S+: )?\W*(?:warning|note|info|debug)\b|^\s*#\d+ |^\s*at .*:\d+|^\s*(?:throw|raise) |^SPIR-V is not generated/i;
/** What a shell prints about a child that died: it says no more than the exit status. */
const OBITUARY =
  /^(?:.*: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Bus error|Illegal instruction|Killed)(?: +\(core dumped\)|$| {2})/;

function linesOf(log: string): string[] {
  return stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map((line) => line.slice(0, MAX_LINE))
    .filter((line) => /[A-Za-z]/.test(line) && !OBITUARY.test(line));
}

/** The lines of a passing run, in the form in which `withoutChatter` takes them. */
export function chatterIn(log: string): string[] {
  return linesOf(log).map((line) => normalise(line));
}

/** The log without the lines that a passing run prints too. They say nothing about a failure. */
export function withoutChatter(log: string, chatter: ReadonlySet<string>): string {
  if (chatter.size === 0) return log;
  const lines = stripVTControlCharacters(log).split(/\r?\n/);
  return lines.filter((line) => !chatter.has(normalise(line))).join('\n');
}

/**
 * The signature of an assertion, sanitizer report, LLVM or Mesa error, or else of a complaint. A program that refuses
 * its input names the cause first, and one that dies names it last.
 */
export function messageSignature(
  log: string,
  names?: ReadonlySet<string>,
  which: 'first' | 'last' = 'first',
): string | undefined {
  const lines = linesOf(log);
  const text = lines.join('\n');
  const tidy = (part: string): string => normalise(part, names);
  for (const [pattern, read] of REPORTS) {
    const match = pattern.exec(text);
    if (match) return read(match, tidy, text);
  }
  const complains = (line: string): boolean => COMPLAINT.test(line.replace(NO_ERRORS, '')) && !ASIDE.test(line);
  // A line that ends in a colon only announces the next.
  const announces = (line = ''): boolean => complains(line) && /:\s*$/.test(line);
  const found = which === 'first' ? lines.findIndex(complains) : lines.findLastIndex(complains);
  if (found < 0) return undefined;
  const at = announces(lines[found - 1]) ? found - 1 : found;
  return tidy(lines.slice(at, at + (announces(lines[at]) ? 2 : 1)).join(' '));
}

/** Whether the log holds a report that only a dying program prints, whatever its exit status. */
export function reportsCrash(log: string): boolean {
  return /Sanitizer: |: runtime error: |Assertion.*failed|LLVM ERROR: |UNREACHABLE executed|panicked at /.test(
    linesOf(log).join('\n'),
  );
}

/** For a log in which nothing reads like a complaint: its last words. */
export function lastLineSignature(log: string, names?: ReadonlySet<string>): string | undefined {
  const line = linesOf(log).findLast((candidate) => !ASIDE.test(candidate));
  return line && normalise(line, names);
}
