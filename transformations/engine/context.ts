import type { Seed } from '../../case/seed.ts';
import { isPortable, type Step } from '../../proto/sequence.ts';
import type { DebugInfo } from '../../spirv/debug/debug-info.ts';
import { Editor } from '../../spirv/editor.ts';
import type { ValidationOptions } from '../../spirv/environment.ts';
import { type Id, MAX_ID_BOUND } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { StaleLayout } from '../compat/peer-order.ts';
import { Facts } from './facts/facts.ts';
import { RareRules } from './rare-rules.ts';

/** Hands out ids for the gaps that thinning leaves in a step's id maps. */
export class OverflowIds {
  /** 0 while generating, when every step must bring all its ids. */
  private first: Id = 0;
  /** How many have been taken. */
  taken = 0;

  constructor(private readonly module: Module) {}

  startAt(first: Id): void {
    this.first = first;
  }

  /** Whether a check may count on `take`: there is a source, with room for every id in the module twice over. */
  get available(): boolean {
    return this.first !== 0 && this.first + this.taken + 2 * this.module.size < MAX_ID_BOUND;
  }

  take(): Id {
    this.module.journal.record(() => this.taken--);
    return this.first + this.taken++;
  }
}

/** A variant in the making. `module.journal` undoes changes to every part of it. */
export class Context {
  readonly module: Module;
  readonly edit: Editor;
  readonly facts: Facts;
  readonly overflow: OverflowIds;
  readonly staleLayout: StaleLayout;
  readonly rareRules: RareRules;
  readonly validation: ValidationOptions;
  /** The positions of the seed's facts that do not fit it. */
  readonly ignoredFacts: readonly number[];

  constructor(readonly seed: Seed) {
    this.module = readModule(seed.words);
    this.edit = new Editor(this.module);
    this.facts = new Facts(this.module);
    this.overflow = new OverflowIds(this.module);
    this.staleLayout = new StaleLayout(this.module.journal);
    this.rareRules = new RareRules(this.module);
    this.validation = seed.validation;
    this.ignoredFacts = seed.facts.flatMap((fact, index) => (this.facts.add(fact) ? [] : [index]));
  }

  /** Call it after each step. */
  noteApplied(step: Step): void {
    this.staleLayout.noteApplied(step.kind);
    this.rareRules.noteApplied(step.kind);
    if (this.module.debugInfo && !isPortable(step)) this.keepMarksInBlocks(this.module.debugInfo);
  }

  private keepMarksInBlocks(debugInfo: DebugInfo): void {
    if (debugInfo.keepsMarksInBlocks) return;
    debugInfo.keepsMarksInBlocks = true;
    this.module.journal.record(() => {
      debugInfo.keepsMarksInBlocks = false;
    });
  }
}
