// Takes a hit to its cause: blames a pass, sets aside what is filed, reduces the rest, and names what is left.
import type { Case } from '../../case/case.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { assemble } from '../../spirv/text/assemble.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import type { Configuration } from '../../targets/target.ts';
import type { BaseBuild } from '../base-build.ts';
import { caseOfCandidate, needsInputs } from '../candidates.ts';
import type { Attempt } from '../examiner.ts';
import type { Hit, Judge } from '../judge.ts';
import { type Guard, Minimiser } from '../minimiser.ts';
import { type Failure, isFailure, looksLike, type Symptom, subjectOf, symptomOf } from '../outcome.ts';
import { type Attribution, attribute } from './attribution.ts';
import { type Cause, causeOf, type FiledCause, isMixed } from './cause.ts';
import { narrowed, withPlainerInputs, withValuesForResults } from './distilling.ts';
import type { Essence, Laboratory } from './experiments.ts';
import { essenceOfFailure } from './failure-essence.ts';
import { type BlamedHit, blamePass } from './pass-blame.ts';
import { essenceOfRewrite } from './rewrite-essence.ts';
import { rewritesIn } from './rewrites.ts';
import type { Suspects } from './suspects.ts';

/** The smallest form of a hit. Its case has no steps, and need not compute what the seed does. */
export interface Reduction extends Hit {
  readonly cause: Cause;
  readonly essence: Essence | undefined;
  readonly calls: number;
}

interface Terms {
  readonly signal: AbortSignal;
  /** Given where it passes the hit, which must then stay so. */
  readonly base?: BaseBuild | undefined;
  /** For a hit that has been counted under its symptom. */
  readonly keepsSymptom?: boolean;
  readonly suspects?: Suspects | undefined;
}

export class Investigation {
  readonly symptom: Symptom;

  private constructor(
    private readonly judge: Judge,
    readonly hit: BlamedHit,
    private readonly signal: AbortSignal,
    private readonly base?: BaseBuild,
  ) {
    this.symptom = { ...symptomOf(hit.failure), pass: hit.pass };
  }

  /** The failure is then that of the first pass that goes wrong, which need not be the one that the hit came with. */
  static async of(judge: Judge, hit: Hit, { signal, base, keepsSymptom, suspects }: Terms): Promise<Investigation> {
    const blamed = await blamePass(judge.examiner, hit, quickly(judge, hit), suspects);
    return new Investigation(
      judge,
      keepsSymptom && !looksLike(hit.failure, blamed.failure) ? hit : blamed,
      signal,
      base,
    );
  }

  async attribute(filed: readonly FiledCause[]): Promise<Attribution & { rest?: Case }> {
    const { hit, symptom } = this;
    if (!isMixed(symptom)) return { causes: [], marks: [] };
    // What a whole list of passes changed says nothing about the last of them.
    const alone = await hit.alone?.();
    const isDirect = alone !== undefined || hit.pass === undefined;
    const { case: given, configuration } = alone ?? hit;
    return this.attributeOn(given, configuration, isDirect ? hit.failure.output : undefined, filed);
  }

  /** Undefined if the failure has stopped showing, or the signal has fired. */
  async reduce(filed: readonly FiledCause[], maxCalls: number): Promise<Reduction | undefined> {
    const { hit, judge, symptom, signal } = this;
    const { case: whole, configuration } = (await hit.alone?.()) ?? hit;
    const { rest = whole } = await this.attribute(filed);
    const isWrongResult = symptom.kind === 'wrong-result';
    let calls = 0;
    // One rewrite that is left may draw another complaint from the validator than the whole did.
    const left = rest !== whole && symptom.kind === 'invalid-output' && (await this.failureOn(rest, configuration));
    const start = { case: whole, configuration, failure: left || hit.failure, rate: hit.rate };
    const probe = new Minimiser(judge, start, signal, this.guard(filed));
    await probe.listen();
    const holds = (candidate: Case): Promise<boolean> =>
      this.isFit(candidate) && !signal.aborted ? probe.showsQuickly(candidate) : Promise.resolve(false);
    const cutDown = async (given: Case): Promise<Case | undefined> => {
      const minimiser = probe.restartedOn(given);
      await minimiser.reduce({ maxCalls: Math.max(1, maxCalls - calls) });
      calls += minimiser.calls;
      return minimiser.reduced;
    };

    const bare = this.caseOf(rest, moduleOf(rest));
    let best = await cutDown(isWrongResult && bare.inputSets.length > 0 ? await narrowed(bare, holds) : bare);
    if (!best) return undefined;
    if (isWrongResult) {
      const plainer = await withValuesForResults(await narrowed(best, holds), holds);
      best = await withPlainerInputs((plainer !== best && (await cutDown(plainer))) || best, holds);
    }
    // With the ids that an assembler would give it, the module's text alone reproduces the failure.
    const renumbered = this.caseOf(best, assemble(disassemble(best.seed.words)));
    const last = await this.plainestOf(probe, this.isFit(renumbered) ? [renumbered, best] : [best]);
    if (!last) return undefined;
    const failure = last.failureOf(last.best);
    const essence = await this.essenceOf(last.best, last.configuration, last);
    const cause = causeOf({ ...symptom, ...(!symptom.generic && { signature: failure.signature }) }, essence);
    if (signal.aborted) return undefined;
    calls += probe.calls + last.calls;
    return { case: last.best, configuration: last.configuration, failure, rate: hit.rate, cause, essence, calls };
  }

  /** A minimiser on the first of the cases that surely fails, with as few passes as will do. The blamed one stays. */
  private async plainestOf(probe: Minimiser, cases: readonly Case[]): Promise<Minimiser | undefined> {
    const blamed = this.hit.pass && probe.configuration.at(-1);
    for (const given of cases) {
      const shorter = probe.restartedOn(given);
      const isShorter = (await shorter.dropPasses()) && (!blamed || shorter.configuration.at(-1) === blamed);
      for (const each of [...(isShorter ? [shorter] : []), probe.restartedOn(given)])
        if (await each.holdsFor(given)) return each;
    }
    return undefined;
  }

  /** For the hit's own steps and passes. What it leaves is not explained by the filed causes, where the hit is not. */
  async minimiser(filed: readonly FiledCause[]): Promise<Minimiser> {
    const { hit, judge, signal } = this;
    const guard = this.guard(hit.pass === undefined ? filed : []);
    const last = hit.pass && hit.configuration.at(-1);
    const whole = new Minimiser(judge, hit, signal, async (candidate, failure, configuration) =>
      last && !configuration.includes(last) ? false : guard(candidate, failure, configuration),
    );
    // A finding stores one set of inputs.
    for (const inputSet of hit.case.inputSets.length > 1 ? hit.case.inputSets : []) {
      const narrower = { ...hit.case, inputSets: [inputSet] };
      if (!this.needsInputs || (await whole.showsQuickly(narrower))) return whole.restartedOn(narrower);
    }
    return whole;
  }

  /** Those of the target's usual pass lists that fail in the same pass on one of the cases. */
  async recipesReaching(cases: readonly Case[]): Promise<string[]> {
    const { judge, hit, signal } = this;
    const reaching: string[] = [];
    for (const [recipe, ways] of Object.entries(judge.examiner.target.recipes ?? {})) {
      const tries = ways.flatMap((configuration) => cases.map((given) => ({ given, configuration })));
      for (const { given, configuration } of signal.aborted ? [] : tries) {
        const failure = await judge.examiner.examine(subjectOf(given), configuration, quickly(judge, hit));
        if (!isFailure(failure)) continue;
        const blamed = await blamePass(
          judge.examiner,
          { case: given, configuration, failure, rate: hit.rate },
          quickly(judge, hit),
        );
        if (blamed.pass !== hit.pass || blamed.failure.kind !== hit.failure.kind) continue;
        reaching.push(recipe);
        break;
      }
    }
    return reaching;
  }

  private get needsInputs(): boolean {
    return needsInputs(this.symptom, this.judge.examiner.spec);
  }

  private caseOf(from: Case, words: Uint32Array): Case {
    return caseOfCandidate(from, words, this.needsInputs);
  }

  private isFit({ seed, inputSets }: Case): boolean {
    const isDefined = this.symptom.kind !== 'wrong-result' || inputSets.length > 0;
    return isDefined && !this.judge.examiner.standards.validate(seed.words, seed.validation);
  }

  /** A failure of the hit's kind. Where the debugger is spared, or ids differ, its words may differ from the hit's. */
  private async failureOn(given: Case, configuration: Configuration): Promise<Failure | undefined> {
    const { judge, hit, symptom } = this;
    const outcome = await judge.examiner.examine(subjectOf(given), configuration, quickly(judge, hit));
    return isFailure(outcome) && outcome.kind === symptom.kind && outcome.generic === symptom.generic
      ? outcome
      : undefined;
  }

  private async outputFor(
    { seed }: Case,
    words: Uint32Array,
    configuration: Configuration,
  ): Promise<Failure['output']> {
    const { judge, hit } = this;
    if (judge.examiner.standards.validate(words, seed.validation)) return undefined;
    const outcome = await judge.examiner.examine({ words, seed, references: [] }, configuration, {
      ...quickly(judge, hit),
      endingOnly: true,
    });
    return outcome.kind === 'pass' ? outcome.output : undefined;
  }

  private attributeOn(
    given: Case,
    configuration: Configuration,
    output: Failure['output'],
    filed: readonly FiledCause[],
  ) {
    const shows = async (candidate: Case): Promise<boolean | undefined> =>
      this.isFit(candidate) ? (await this.failureOn(candidate, configuration)) !== undefined : undefined;
    const outputFor = (words: Uint32Array): Promise<Failure['output']> => this.outputFor(given, words, configuration);
    return attribute(
      { case: given, symptom: this.symptom, output, shows, outputFor, needsInputs: this.needsInputs },
      filed,
    );
  }

  /** Keeps a search from sliding to a bug that is filed, or that the base has too. */
  private guard(all: readonly FiledCause[]): Guard {
    const { base, hit } = this;
    const filed = all.filter(({ patterns }) => patterns.length > 0);
    return async (candidate, failure, configuration) => {
      if (
        filed.length > 0 &&
        (await this.attributeOn(candidate, configuration, failure.output, filed)).causes.length > 0
      )
        return false;
      return !base || (await base.outcomeOf({ ...hit, case: candidate, configuration, failure })) !== 'alike';
    };
  }

  private async essenceOf(reduced: Case, configuration: Configuration, probe: Minimiser): Promise<Essence | undefined> {
    const { judge, symptom, signal } = this;
    const { words, validation } = reduced.seed;
    const isValid = (candidate: Uint32Array): boolean =>
      !signal.aborted && !judge.examiner.standards.validate(candidate, validation);
    const lab: Laboratory = {
      isValid,
      fails: async (candidate) =>
        isValid(candidate) && probe.showsQuickly(this.caseOf(reduced, candidate), { isGuarded: false }),
      rewritesOf: async (candidate) => {
        const output = signal.aborted ? undefined : await this.outputFor(reduced, candidate, configuration);
        const module = output && readModule(candidate);
        const rewrites = module && rewritesIn(module, output);
        return rewrites && { module, rewrites };
      },
    };
    const hasOutput = probe.failureOf(reduced).output !== undefined;
    const rewritten = hasOutput && isMixed(symptom) ? await essenceOfRewrite(words, lab) : undefined;
    return rewritten ?? (symptom.generic ? essenceOfFailure(words, lab, symptom.kind === 'wrong-result') : undefined);
  }
}

function quickly({ examiner, control }: Judge, { failure }: Hit): Attempt {
  const timeMs = failure.kind === 'hang' ? examiner.pace.firstLimitMs : undefined;
  return { untraced: true, isHasty: true, chatter: control.chatter, timeMs };
}
