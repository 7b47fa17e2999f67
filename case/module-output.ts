// Writes a module together with its side files, and replaces nothing that is someone else's.
import { readFileSync, rmSync } from 'node:fs';
import { InputError, unlessBadInput } from '../files/input-error.ts';
import { checkOutputPath, isInput, refusal, statOf } from '../files/output-guard.ts';
import { decodeText, STANDARD_STREAM } from '../files/read.ts';
import { fileError } from '../files/system-error.ts';
import { bufferOf, type FileContent, writeAtomically, writeViaDraft } from '../files/write.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { factsFromJson, factsToJson, sequenceToJson } from '../proto/json-codec.ts';
import type { Sequence, StepSequence } from '../proto/sequence.ts';
import { hasSpirvMagic } from '../spirv/binary.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import type { Case } from './case.ts';
import { sha256Of } from './digest.ts';
import { parseSequence } from './sequence-files.ts';
import { MODULE_EXTENSION, sideFilesOf } from './side-files.ts';

export interface OutputPolicy {
  /** Anything may be replaced. */
  readonly overwrite?: boolean | undefined;
  /** The module itself may replace an input that is a module, as spirv-fuzz lets it. */
  readonly inPlace?: boolean | undefined;
  /** One of many in a folder: the command line does not name it, and it gets no JSON sequence. */
  readonly isInBatch?: boolean | undefined;
}

export interface Written {
  readonly words: Uint32Array;
  /** Where it is absent, sequence files are left alone. */
  readonly sequence?: StepSequence;
  /** The case whose facts and inputs hold for the module. */
  readonly from?: Case | undefined;
}

type Companions = { readonly facts: string | undefined; readonly inputs: string | undefined };
/** A file's new content, or undefined if it must go. */
type Change = readonly [path: string, content: FileContent | undefined];

/** An inputs file of ours holds a digest of itself and of the facts beside it. That tells both from a user's own. */
const STAMP = /^ {2}"written": "(\w+)",\n/m;
const stampOf = (inputs: string, facts = ''): string => sha256Of(inputs + facts).slice(0, 16);
const NO_INPUTS = '{\n  "version": 1\n}\n';
const companions = new WeakMap<Case['seed'], Companions & { readonly inputSet: string }>();

function companionsOf({ seed, inputSets: [inputSet = NO_INPUTS] }: Case): Companions {
  const known = companions.get(seed);
  if (known?.inputSet === inputSet) return known;
  // Other facts name ids and blocks, which steps may have changed.
  const lasting = seed.facts.filter(({ constantUniformFact }) => constantUniformFact);
  const facts = lasting.length > 0 ? factsToJson(lasting) : undefined;
  const inputs = inputSet.replace('{\n', `{\n  "written": "${stampOf(inputSet, facts)}",\n`);
  companions.set(seed, { facts, inputs, inputSet });
  return { facts, inputs };
}

/** Unlike `readBytes`, this does not make the file an input. */
function contentOf(path: string): Buffer | undefined {
  const stats = statOf(path);
  if (stats && !stats.isFile()) throw new InputError(`${path}: cannot write: it is not a plain file`);
  try {
    return stats && readFileSync(path);
  } catch (error) {
    throw fileError(path, 'read', error);
  }
}

/** A source or a script could not be made again from the module that replaces it. */
function holdsModule(path: string): boolean {
  return MODULE_EXTENSION.test(path) || (isInput(path) && hasSpirvMagic(readFileSync(path)));
}

export class ModuleOutput {
  private readonly sides: ReturnType<typeof sideFilesOf>;
  /** Standard output, a pipe or a device gets the module alone. */
  private readonly isStream: boolean;
  private isChecked = false;

  constructor(
    readonly path: string,
    private readonly policy: OutputPolicy = {},
  ) {
    this.sides = sideFilesOf(path);
    this.isStream = path === STANDARD_STREAM || statOf(path)?.isFile() === false;
  }

  /** Whether what is written can be replaced by something better later. */
  get isRewritable(): boolean {
    return !this.isStream;
  }

  /** The sequence that an earlier command left here. */
  get earlierSequence(): Sequence | undefined {
    const bytes = this.isStream ? undefined : contentOf(this.sides.sequence);
    return bytes && unlessBadInput(() => parseSequence(bytes));
  }

  /**
   * Throws unless `written` can go here with nothing lost. With `willChange`, the sequence is only the first of
   * several, so a file that happens to equal it is lost all the same.
   */
  check(written: Written, { willChange = false } = {}): void {
    const { path, policy, sides } = this;
    const mayReplaceInput = policy.overwrite || policy.isInBatch || (policy.inPlace && holdsModule(path));
    if (path !== STANDARD_STREAM) checkOutputPath(path, { mayReplaceInput });
    this.isChecked = true;
    if (policy.overwrite || this.isStream) return;
    const isOurs = !policy.isInBatch && this.hasOurStamp;
    const twin =
      MODULE_EXTENSION.test(path) && path.replace(MODULE_EXTENSION, (_, text) => (text ? '.spv' : '.spvasm'));
    for (const [file, content] of this.changesFor(written, willChange)) {
      const before = contentOf(file);
      if (file === path && !policy.isInBatch) continue;
      // The side files of `x.spv` are those of `x.spvasm` too.
      if (twin && !statOf(path) && statOf(twin)) throw refusal(file, `what belongs to ${twin}`);
      if (!before) continue;
      if (isInput(file)) throw refusal(file, 'this input');
      const isSequence = file === sides.sequence || file === sides.sequenceJson;
      // A sequence goes with the module that is being replaced.
      const isOfModule = isSequence && !policy.isInBatch && statOf(path) && unlessBadInput(() => parseSequence(before));
      if (isOfModule || (isOurs && (!isSequence || unlessBadInput(() => parseSequence(before))))) continue;
      if (content !== undefined)
        throw refusal(file, policy.isInBatch ? 'a file of another run' : 'a file that spvmorph did not write with it');
      throw new InputError(
        `${file}: it would be taken for a file of ${path}; choose another name, or give --overwrite`,
      );
    }
  }

  /** For a name of a batch under which there is nothing yet. */
  writeNew(written: Written): void {
    for (const [path, content] of this.filesFor(written))
      if (content !== undefined) writeViaDraft(path, content, `${path}.${process.pid}.draft`);
  }

  write(written: Written): void {
    if (!this.isChecked) this.check(written);
    if (this.isStream) writeAtomically(this.path, this.moduleContent(written));
    for (const [path, content] of this.isStream ? [] : this.changesFor(written, false)) {
      if (content === undefined) rmSync(path, { force: true });
      else writeAtomically(path, content);
    }
  }

  /** Whether the facts and inputs that are here are as a command wrote them. */
  get hasOurStamp(): boolean {
    const [inputs = '', facts] = [this.sides.inputs, this.sides.facts].map((path) => contentOf(path)?.toString());
    return STAMP.exec(inputs)?.[1] === stampOf(inputs.replace(STAMP, ''), facts);
  }

  private moduleContent({ words }: Written): FileContent {
    return /\.spvasm$/i.test(this.path) ? disassemble(words, { rawIds: true }) : words;
  }

  /** The module comes last, so that it is never there without the rest. */
  private filesFor(written: Written): Change[] {
    const { sides, policy } = this;
    const { sequence, from } = written;
    const { facts, inputs } = from ? companionsOf(from) : { facts: undefined, inputs: undefined };
    const wanted: Change[] = [
      [sides.facts, facts],
      [sides.inputs, inputs],
    ];
    if (sequence) wanted.push([sides.sequence, encodeSequence(sequence)]);
    if (sequence && !policy.isInBatch) wanted.push([sides.sequenceJson, sequenceToJson(sequence)]);
    wanted.push([this.path, this.moduleContent(written)]);
    return wanted;
  }

  private changesFor(written: Written, willChange: boolean): Change[] {
    const { sides } = this;
    const { sequence } = written;
    return this.filesFor(written).filter(([path, content]) => {
      const before = contentOf(path);
      if (!before || content === undefined) return before !== undefined || content !== undefined;
      const isSequence = path === sides.sequence || path === sides.sequenceJson;
      if (isSequence && willChange) return true;
      if (before.equals(bufferOf(content))) return false;
      // An input that says the same in another spelling stays as the user keeps it.
      if (!isInput(path)) return true;
      if (path === sides.facts) return unlessBadInput(() => factsToJson(factsFromJson(decodeText(before)))) !== content;
      return !(isSequence && sequence && saysTheSame(before, sequence));
    });
  }
}

function saysTheSame(bytes: Buffer, { entries, origin }: StepSequence): boolean {
  const stored = unlessBadInput(() => parseSequence(bytes));
  const steps = stored?.entries.filter((entry) => entry.kind !== undefined) ?? [];
  const isWhole = stored?.entries.length === entries.length && stored.origin?.seedSha256 === origin?.seedSha256;
  return isWhole && Buffer.from(encodeSequence({ entries: steps })).equals(encodeSequence({ entries }));
}
