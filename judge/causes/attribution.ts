// Whether the causes that are filed explain a failure: does it outlast the cutting out of their patterns?
import type { Case } from '../../case/case.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { readModule } from '../../spirv/read-module.ts';
import { caseOfCandidate } from '../candidates.ts';
import type { Failure, Symptom } from '../outcome.ts';
import { type FiledCause, plainKeyOf } from './cause.ts';
import { nameOf, tellingNamesIn } from './instruction-names.ts';
import { Haystack, shapeOf, withoutInstances } from './pattern.ts';
import { type Rewrite, rewritesIn } from './rewrites.ts';
import { traceOf, valuesIn } from './stand-ins.ts';

export interface Attribution {
  /** The keys of the filed causes that it is put down to. With none, it needs examining. */
  readonly causes: readonly string[];
  /** What is peculiar to it, by which the least familiar hit is told. */
  readonly marks: readonly string[];
  /** Whether the test could not be made. */
  readonly isDoubtful?: boolean | undefined;
  /** For a hit with no causes: a filed one that has no pattern, and so stands for whatever is familiar and has no other. */
  readonly fallback?: string | undefined;
}

export interface Suspect {
  readonly case: Case;
  readonly symptom: Symptom;
  readonly output: Failure['output'];
  /** The same failure, if a module shows it. Undefined for one that is unfit to be tried. */
  shows(candidate: Case): Promise<boolean | undefined>;
  /** What the target writes for a module, if that is valid. */
  outputFor(words: Uint32Array): Promise<Failure['output']>;
  readonly needsInputs: boolean;
}

const MAX_MARKS = 60;
/** Which of several causes it was is asked of this many. */
const MAX_SINGLED_OUT = 4;

/** What a pattern has beside it may be anywhere in a module. An instruction that is rewritten without that too has another cause. */
async function instancesOf(
  { patterns }: FiledCause,
  haystack: Haystack,
  { outputFor }: Suspect,
): Promise<Instruction[]> {
  const fitting = patterns
    .map((pattern) => ({ pattern, found: haystack.instancesOf(pattern) }))
    .filter(({ found }) => found.length > 0);
  const instances = [...new Set(fitting.flatMap(({ found }) => found))];
  const certain = fitting.flatMap(({ pattern, found }) => (pattern.beside.length > 0 && pattern.becomes ? [] : found));
  if (!haystack.rewrites || instances.every((at) => certain.includes(at))) return instances;
  const beside = new Set(fitting.flatMap(({ pattern }) => pattern.beside.flat()));
  const others = haystack.named([...beside]).filter((at) => !instances.includes(at));
  const words = withoutInstances(haystack.module, others, new Map());
  const output = others.length > 0 ? await outputFor(words) : undefined;
  const persisting = (output && rewritesIn(readModule(words), output)) ?? [];
  const isTwin = (at: Instruction, { site, becomes }: Rewrite): boolean =>
    site.id === at.id &&
    site.opcode === at.opcode &&
    site.operands[0] === at.operands[0] &&
    fitting.some(({ pattern }) => pattern.becomes?.includes(becomes));
  return instances.filter((at) => certain.includes(at) || !persisting.some((rewrite) => isTwin(at, rewrite)));
}

/** `rest` is a case that still fails without the filed patterns, where any were cut out. */
export async function attribute(
  suspect: Suspect,
  filed: readonly FiledCause[],
): Promise<Attribution & { rest?: Case }> {
  const { case: given, symptom, shows, needsInputs } = suspect;
  const words = moduleOf(given);
  const module = readModule(words);
  const haystack = new Haystack(module, rewritesIn(module, suspect.output));
  const matches: { key: string; instances: Instruction[] }[] = [];
  for (const cause of filed) {
    const found = await instancesOf(cause, haystack, suspect);
    if (found.length > 0) matches.push({ key: cause.key, instances: found });
  }
  const instances = new Set(matches.flatMap((match) => match.instances));
  const { rewrites } = haystack;
  const others = rewrites?.filter(
    ({ site, bypassed }) => !instances.has(site) && !(bypassed && instances.has(bypassed)),
  );
  const marksOf = (marks: readonly string[]): string[] => [...new Set(marks)].slice(0, MAX_MARKS);
  const shapes = (): string[] => [...instances].map((at) => shapeOf(module, at));
  const causes = matches.map(({ key }) => key);
  // The compiler changed nothing but what it is known to get wrong.
  if (causes.length > 0 && others?.length === 0) return { causes, marks: marksOf(shapes()) };

  const marks = marksOf(
    others?.map(({ site, becomes }) => `${nameOf(module, site)}>${becomes}`) ?? tellingNamesIn(module),
  );
  const unexplained = (rest?: Case): Attribution & { rest?: Case } => {
    const plain = filed.find(({ key }) => key === plainKeyOf(symptom));
    return { causes: [], marks, fallback: plain?.key, ...(rest && { rest }) };
  };
  if (causes.length === 0) return unexplained();

  const values = valuesIn(needsInputs ? traceOf(caseOfCandidate(given, words, true)) : []);
  const without = (cut: Iterable<Instruction>): Case =>
    caseOfCandidate(given, withoutInstances(module, [...cut], values), needsInputs);
  const rest = without(instances);
  const stillFails = await shows(rest);
  if (stillFails) return unexplained(rest);
  if (stillFails === undefined) return { causes: rewrites ? causes : causes.slice(0, 1), marks, isDoubtful: true };
  const seen = marksOf(rewrites ? [...marks, ...shapes()] : shapes());
  if (matches.length === 1) return { causes, marks: seen };
  for (const match of matches.slice(0, MAX_SINGLED_OUT))
    if ((await shows(without(match.instances))) === false) return { causes: [match.key], marks: seen };
  return { causes: causes.slice(0, MAX_SINGLED_OUT), marks: seen };
}
