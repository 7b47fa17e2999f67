import type { AnyTransformation } from '../../engine/contract.ts';
import { addLoopToCreateIntConstantSynonym } from './add-loop-to-create-int-constant-synonym.ts';
import { addOpPhiSynonym } from './add-opphi-synonym.ts';
import { addSynonym } from './add-synonym.ts';
import { compositeConstruct } from './composite-construct.ts';
import { compositeExtract } from './composite-extract.ts';
import { compositeInsert } from './composite-insert.ts';
import { computeDataSynonymFactClosure } from './compute-data-synonym-fact-closure.ts';
import { equationInstruction } from './equation-instruction.ts';
import { recordSynonymousConstants } from './record-synonymous-constants.ts';
import { replaceIdWithSynonym } from './replace-id-with-synonym.ts';
import { replaceIrrelevantId } from './replace-irrelevant-id.ts';
import { vectorShuffle } from './vector-shuffle.ts';
import { wrapVectorSynonym } from './wrap-vector-synonym.ts';

export const synonymKinds: readonly AnyTransformation[] = [
  addLoopToCreateIntConstantSynonym,
  addOpPhiSynonym,
  addSynonym,
  compositeConstruct,
  compositeExtract,
  compositeInsert,
  computeDataSynonymFactClosure,
  equationInstruction,
  recordSynonymousConstants,
  replaceIdWithSynonym,
  replaceIrrelevantId,
  vectorShuffle,
  wrapVectorSynonym,
];
