// Goes through a script's commands, and gives each shader of a RUN the inputs that it has at that point.
import { naming } from '../../files/input-error.ts';
import { type CompiledShader, compile, outputsOf } from '../../interpreter/execute.ts';
import { type Inputs, invocationCount, primitiveCount, sameBinding } from '../../interpreter/inputs.ts';
import type { InputOverrides } from '../../interpreter/inputs-json.ts';
import type { ShaderInterface } from '../../interpreter/interface.ts';
import { orStop } from '../../interpreter/machine/halt.ts';
import { numberAt, SCALARS, viewOf } from '../../interpreter/machine/scalars.ts';
import { type Outputs, resourceName } from '../../interpreter/outputs.ts';
import { outputPatchSizeOf } from '../../interpreter/stages/tessellation.ts';
import type { Workload } from '../../interpreter/workload.ts';
import { type Fields, jsonNumberOf, TestInputs } from '../test-inputs.ts';
import type { AmberBuffer } from './buffers.ts';
import type { Attachment } from './pipelines.ts';
import { addPrimitives, type Handed } from './primitives.ts';
import { addResources, type Contents, writeBack } from './resources.ts';
import type { Command, Run, Script } from './script.ts';
import { type AmberShader, passThroughModule } from './shaders.ts';
import { addVertices } from './vertices.ts';

/** For all the dispatches and stages of a script whose results later commands need. */
const STEP_BUDGET = 20_000_000;
const MAX_REPEATS = 100;
/** In the order of a pipeline. */
const STAGES: Readonly<Record<string, Fields['stage']>> = {
  comp: 'compute',
  vert: 'vertex',
  tesc: 'tessellation-control',
  tese: 'tessellation-evaluation',
  geom: 'geometry',
  frag: 'fragment',
};
const ORDER = Object.keys(STAGES);
const TAKES_PRIMITIVES = ['tesc', 'tese', 'geom'];

/** One shader in one RUN. */
export interface Use {
  readonly shader: AmberShader;
  readonly inputs: InputOverrides | undefined;
  readonly notes: readonly string[];
}

interface Dispatch {
  readonly run: Run;
  readonly workload: Workload;
  /** The script's own, which may be more than a seed can have. */
  readonly workgroups: Inputs['workgroups'];
}

/** A use, and the workload of a stage that has the script's own vertices. */
interface Prepared {
  readonly use: Use;
  readonly drawn?: Workload | undefined;
}

function specConstantsOf({ specialisations }: Attachment, shader: ShaderInterface): Fields['specConstants'] {
  return shader.specConstants.flatMap(({ id, type }) => {
    const bits = specialisations.get(id);
    if (bits === undefined) return [];
    const view = viewOf(new Uint8Array(Uint32Array.of(bits, 0).buffer));
    return { id, value: type === 'bool' ? bits !== 0 : jsonNumberOf(numberAt(view, 0, SCALARS[type])) };
  });
}

export class Playback {
  /** For each RUN, the last time that it was met. Its compute or fragment shader comes last. */
  readonly uses = new Map<Run, readonly Use[]>();
  private readonly contents = new Map<AmberBuffer, Uint8Array>();
  private readonly compiled = new Map<AmberShader, CompiledShader>();
  /** Why a buffer may not hold what it would in Amber. */
  private readonly doubts = new Map<AmberBuffer, string>();
  /** It is run only when something asks for its results. */
  private pending: Dispatch | undefined;
  private stepsLeft = STEP_BUDGET;

  /** The modules are valid. */
  constructor(script: Script, modules: ReadonlyMap<AmberShader, { readonly words: Uint32Array }>) {
    for (const buffer of script.buffers.values()) if (buffer.bytes) this.contents.set(buffer, buffer.bytes);
    for (const [shader, { words }] of modules) this.compiled.set(shader, compile(words));
  }

  perform(command: Command): void {
    if (command.kind === 'run') this.run(command);
    else if (command.kind === 'copy') {
      const bytes = this.settled().get(command.from);
      if (bytes) this.contents.set(command.to, bytes);
      else this.contents.delete(command.to);
      const doubt = this.doubts.get(command.from);
      if (doubt) this.doubts.set(command.to, doubt);
    } else if (command.kind === 'repeat') {
      const { place, count, body } = command;
      for (const run of count > MAX_REPEATS ? body.filter((inner) => inner.kind === 'run') : [])
        this.doubt(run, `${place}: this is repeated only ${MAX_REPEATS} times`);
      for (let round = 0; round < Math.min(count, MAX_REPEATS); round++) for (const inner of body) this.perform(inner);
    }
  }

  /** What the buffers hold after the commands so far. */
  settled(): Contents {
    const { pending } = this;
    this.pending = undefined;
    if (pending) this.dispatch(pending);
    return this.contents;
  }

  doubtAbout(buffer: AmberBuffer | undefined): string | undefined {
    return buffer && this.doubts.get(buffer);
  }

  private run(run: Run): void {
    const { pipeline, work, place } = run;
    this.settled();
    const attached = pipeline.attached.toSorted((a, b) => ORDER.indexOf(a.stage) - ORDER.indexOf(b.stage));
    const uses: Use[] = [];
    let handed: Handed | undefined;
    for (const [at, attachment] of attached.entries()) {
      const { shader } = attachment;
      const feedsNext = TAKES_PRIMITIVES.includes(attached[at + 1]?.stage);
      const own = this.compiled.get(shader);
      const module = own ?? (feedsNext && shader.language === 'PASSTHROUGH' && compile(passThroughModule()));
      const prepared = module ? this.prepare(run, attachment, module, handed) : undefined;
      if (own && prepared) uses.push(prepared.use);
      handed = feedsNext && prepared?.drawn ? this.handedOnBy(prepared.drawn, pipeline.patchSize) : undefined;
    }
    this.uses.delete(run);
    this.uses.set(run, uses);
    const isEmpty = work.kind === 'nothing' || (work.kind === 'dispatch' && work.workgroups.includes(0));
    if (this.pending || isEmpty) return;
    for (const target of pipeline.targets) this.contents.delete(target);
    this.doubt(run, `${place}: later commands do not get what this RUN writes`);
  }

  private prepare(run: Run, attachment: Attachment, module: CompiledShader, handed: Handed | undefined): Prepared {
    const { pipeline, work, place } = run;
    const { shader, stage, entryPoint } = attachment;
    const test = naming(attachment.place, () => {
      const choice = { stage: STAGES[stage], entryPoint };
      const plain = TestInputs.of(module, choice);
      if (!plain || attachment.specialisations.size === 0) return plain;
      return TestInputs.of(module, { ...choice, specConstants: specConstantsOf(attachment, plain.brief.interface) });
    });
    if (!test) return { use: { shader, inputs: undefined, notes: [] } };
    addResources(test, pipeline, this.contents);
    if (work.kind === 'dispatch' && !work.workgroups.includes(0)) test.add(place, { workgroups: work.workgroups });
    if (stage === 'vert') addVertices(test, run, this.contents);
    const topology = work.kind === 'vertices' ? work.topology : 'TRIANGLE_STRIP';
    const isFed = handed !== undefined && addPrimitives(test, place, topology, handed);
    if (!isFed && TAKES_PRIMITIVES.includes(stage)) {
      if (stage === 'tesc') test.add(place, { patchSize: pipeline.patchSize });
      test.note(attachment.place, `the vertices of ${shader.name} are derived, and not taken from the stage before it`);
    }
    if (stage === 'tese')
      test.note(attachment.place, `${shader.name} gets fixed tessellation levels, not the script's`);
    if (stage === 'frag' && test.brief.interface.inputs.length > 0)
      test.note(attachment.place, `the varyings of ${shader.name} are derived, and not taken from the stage before it`);
    test.addFramebuffer(pipeline.framebuffer.place, ...pipeline.framebuffer.size);
    const { inputs, workload } = test.fitted();
    if (workload && work.kind === 'dispatch' && !work.workgroups.includes(0))
      this.pending = { run, workload, workgroups: work.workgroups };
    const doubts = pipeline.bound.flatMap(({ buffer }) => this.doubtAbout(buffer) ?? []);
    const use = { shader, inputs, notes: [...pipeline.notes, ...test.notes, ...doubts] };
    return { use, drawn: inputs.vertexCount && stage !== 'tese' ? workload : undefined };
  }

  private handedOnBy(workload: Workload, patchSize: number): Handed | undefined {
    const { inputs, program } = workload;
    const outputs = this.execute(workload, inputs);
    if (typeof outputs === 'string') return undefined;
    if (inputs.stage === 'vertex') return { outputs, vertexCount: inputs.vertexCount, patchSize };
    const size = outputPatchSizeOf(program);
    return { outputs, vertexCount: size * primitiveCount(inputs), patchSize: size };
  }

  /** Or else why there are none. */
  private execute({ shader, interface: { workgroupSize } }: Workload, inputs: Inputs): Outputs | string {
    // Every invocation takes a step.
    if (invocationCount(inputs, workgroupSize) > this.stepsLeft) return `it takes more than ${this.stepsLeft} steps`;
    const result = orStop(() => shader.executableFor(inputs).run(inputs, { budget: this.stepsLeft }));
    if ('kind' in result) {
      if (result.kind === 'over-budget') this.stepsLeft = 0;
      return result.message;
    }
    this.stepsLeft -= result.steps;
    return outputsOf(result);
  }

  private doubt({ pipeline }: Run, why: string): void {
    for (const { buffer, isWritable } of pipeline.bound) if (buffer && isWritable) this.doubts.set(buffer, why);
  }

  private dispatch({ run, workload, workgroups }: Dispatch): void {
    const inputs = { ...workload.inputs, workgroups };
    const outputs = this.execute(workload, inputs);
    if (typeof outputs === 'string') {
      this.doubt(run, `${run.place}: later commands do not get what this RUN writes: ${outputs}`);
      return;
    }
    for (const bound of run.pipeline.bound) {
      const { buffer } = bound;
      const [old, after] = [buffer && this.contents.get(buffer), outputs.get(resourceName(bound))];
      const input = [...inputs.buffers, ...inputs.images].find((one) => sameBinding(one, bound));
      if (!buffer || !old || !after || !input) continue;
      const bytes = old.slice();
      writeBack(bound, 'format' in input, input.bytes, after, bytes);
      this.contents.set(buffer, bytes);
    }
  }
}
