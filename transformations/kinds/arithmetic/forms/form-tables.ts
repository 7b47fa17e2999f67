// What detours and rewrites share: each kind is a table of named forms. A form must keep its meaning once it is released.

import type { Messages, TransformationDetour } from '../../../../proto/messages.generated.ts';
import type { Kind } from '../../../../proto/schema.ts';
import type { Id, Instruction } from '../../../../spirv/instruction.ts';
import { times } from '../../../../spirv/lists.ts';
import type { Module } from '../../../../spirv/module.ts';
import { componentCountOf, isPlainData } from '../../../../spirv/types.ts';
import { accept, refuse, type Transformation, type Verdict } from '../../../engine/contract.ts';
import type { Proposer } from '../../../engine/generation/proposer.ts';
import { mayAddCapabilities } from '../../../shared/types/new-capabilities.ts';
import { Draft } from './draft.ts';
import { DrawnParameters } from './parameters.ts';
import type { Value } from './shape.ts';

export interface Form<Input> {
  suits(input: Input, module: Module): boolean;
  /** Writes code that gives exactly the input's value, whatever the parameters are. */
  write(draft: Draft, input: Input): Value;
}

type Forms<Input> = Readonly<Record<string, Form<Input>>>;

export type KindWith<Message> = { [K in Kind]: Messages[K] extends Message ? K : never }[Kind];

export interface Family<K extends Kind, Input> {
  readonly kind: K;
  readonly summary: string;
  readonly weight: number;
  readonly forms: Forms<Input>;
}

export type WithForms<K extends Kind, Input> = Transformation<K> & Pick<Family<K, Input>, 'forms'>;

/** Fresh ids for the code of a trial draft, if it is wanted. */
export function idsFor(proposer: Proposer, trial: Draft): Id[] | undefined {
  const isWanted = trial.declarations.capabilities.length === 0 || mayAddCapabilities(proposer);
  return trial.refusal === undefined && isWanted ? times(trial.idCount, proposer.fresh) : undefined;
}

export function isSmallPlainData(module: Module, type: Id): boolean {
  return isPlainData(module, type) && componentCountOf(module, type) <= 4;
}

export interface Written<Site> {
  readonly site: Site;
  readonly draft: Draft;
  readonly result: Value;
}

export function acceptDraft<Site>(site: Site, draft: Draft, result: Value): Verdict<Written<Site>> {
  const refusal = draft.refusal ?? draft.idRefusal(true);
  return refusal === undefined ? accept({ site, draft, result }) : refuse(refusal);
}

export function formNamed<Input>(forms: Forms<Input>, name: string): Form<Input> | undefined {
  return Object.hasOwn(forms, name) ? forms[name] : undefined;
}

type FormChoice = Pick<TransformationDetour, 'form' | 'parameter' | 'freshIds'>;

export function drawForm<Input>(
  proposer: Proposer,
  forms: Forms<Input>,
  input: Input,
  anchor: Instruction,
): FormChoice | undefined {
  const { context, module, choose } = proposer;
  const names = Object.keys(forms).filter((name) => forms[name].suits(input, module));
  for (let tries = Math.min(2, names.length); tries > 0; tries--) {
    const form = choose.oneOf(names);
    const parameters = new DrawnParameters(choose);
    const trial = new Draft(context, anchor, parameters);
    forms[form].write(trial, input);
    const freshIds = idsFor(proposer, trial);
    if (freshIds) return { form, parameter: parameters.words, freshIds };
  }
  return undefined;
}

/** Zeros give the plainest code that a form has. */
export function simplerChoices<Message extends FormChoice>(message: Message): Message[] {
  const { parameter } = message;
  return parameter.some(Boolean) ? [{ ...message, parameter: [] }] : [];
}
