import type { Messages } from '../../../proto/messages.generated.ts';
import type { Kind } from '../../../proto/schema.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../context.ts';
import type { Facts } from '../facts/facts.ts';
import type { Chooser } from './chooser.ts';
import type { Sites } from './sites.ts';
import type { Supplies } from './supplies.ts';

/** The kinds whose message has a `freshId`. */
export type DeclaringKind = { [K in Kind]: Messages[K] extends { readonly freshId: number } ? K : never }[Kind];

/** What the generator offers to `propose` and `followUp`. All of it may be destructured. */
export interface Proposer {
  readonly context: Context;
  readonly module: Module;
  readonly facts: Facts;
  readonly choose: Chooser;
  readonly sites: Sites;
  readonly supply: Supplies;
  /** Whether only what spirv-fuzz can replay is wanted. Other steps are turned down. */
  readonly portable: boolean;
  /** Modules to take functions from. They are shared between variants, so never edit one. */
  readonly donors: readonly Module[];
  /** Those that anything was taken from. A finding names them, as it may hold their code. */
  readonly donorsDrawnOn: Set<Module>;
  /** How many more instructions the variant may gain. A step that copies much should stay within it. */
  readonly room: () => number;

  /** An id that this variant has not seen yet. */
  readonly fresh: () => Id;
  /** Takes a step now, unless it is refused, has a hazard or is of a kind that the user has ruled out. */
  readonly take: <K extends Kind>(kind: K, message: Messages[K]) => boolean;
  /** Like `take`, with `freshId` filled in. Answers that id, or 0. */
  readonly declare: <K extends DeclaringKind>(kind: K, fields: Omit<Messages[K], 'freshId'>) => Id;
  /** Lets another kind propose a step, and takes it. Answers the message, if that worked. */
  readonly enable: <K extends Kind>(kind: K) => Messages[K] | undefined;
  /** Asks that these kinds be tried soon, near `block`, if this variant uses them at all. */
  readonly recommend: (kinds: readonly Kind[], block?: Id) => void;
}
