import { resolve } from 'node:path';
import type { Shader } from '../../corpus/shader.ts';
import { InputError } from '../../files/input-error.ts';
import { interpret } from '../../interpreter/execute.ts';
import { type Oracle, prepareOracle } from '../../interpreter/oracle.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import type { Difference } from '../../interpreter/verdict.ts';
import { picturesOfDifference } from '../../judge/pictures.ts';
import { shellCommand } from '../compiler.ts';
import type {
  Attempt,
  Configuration,
  FailureKind,
  Outcome,
  Reproduction,
  Subject,
  Target,
  TargetSettings,
} from '../target.ts';
import { amberTest } from './amber/script.ts';
import { Driver, type DriverResult } from './driver.ts';
import { type Plan, planJob } from './plan.ts';
import { vulkanComplaint } from './validity.ts';

const PASS: Outcome = { kind: 'pass' };

function oracleOf(seed: Shader): Oracle | undefined {
  const oracle = prepareOracle(seed);
  return oracle.kind === 'ready' ? oracle : undefined;
}

/** Only a module that is known to end, without undefined behaviour, is run. For any other the pipeline is only created. */
function planFor({ words, seed }: Subject, meansSeed: boolean): ReturnType<typeof planJob> {
  const inputs = oracleOf(seed)?.inputs;
  return planJob(words, inputs && (meansSeed || interpret(words, inputs).kind === 'done') ? inputs : undefined);
}

class VulkanTarget implements Target {
  private readonly driver: Driver;
  /** For each seed that was looked at, why results on it prove nothing, or undefined if they do. */
  private readonly seedDoubts = new WeakMap<Uint32Array, string | undefined>();

  constructor(private readonly settings: TargetSettings) {
    const { location, cwd, env, args } = settings;
    if (args?.length) throw new InputError('the vulkan target takes no arguments; a driver is set up through "env"');
    this.driver = new Driver(location === undefined ? undefined : resolve(cwd, location), env);
  }

  async versions(): Promise<string[]> {
    return [await this.driver.describe()];
  }

  configurations(): Configuration[] {
    return [[]];
  }

  async run(subject: Subject, _: Configuration, attempt: Attempt = {}): Promise<Outcome> {
    const outcome = await this.judge(subject, attempt);
    if (outcome.kind === 'pass' || outcome.kind === 'skip') return outcome;
    // A driver may do anything with a module that is valid only under looser rules than Vulkan's.
    return vulkanComplaint(subject.words) ? { kind: 'skip', reason: 'the module is not valid for Vulkan' } : outcome;
  }

  private execute(plan: Plan, { patience = 1, untraced }: Attempt): Promise<DriverResult> {
    return this.driver.run(plan, { ...this.settings, timeMs: this.settings.timeMs * patience, untraced });
  }

  private async judge(subject: Subject, attempt: Attempt): Promise<Outcome> {
    const meansSeed = !attempt.crashesOnly;
    const plan = planFor(subject, meansSeed);
    if ('kind' in plan) return { kind: 'skip', reason: plan.message };
    const first = await this.execute(plan, attempt);
    if (first.kind !== 'done') return first;
    const oracle = oracleOf(subject.seed);
    if (!oracle || !meansSeed || !plan.job.work) return PASS;
    const difference = oracle.compareOutputs(first.outputs);
    if (difference.kind !== 'differs') return PASS;

    const doubt = await this.doubtAbout(subject.seed, oracle);
    if (doubt) return subject.words === subject.seed.words ? PASS : { kind: 'skip', reason: doubt };
    const second = await this.execute(plan, attempt);
    if (second.kind !== 'done') return second;
    if (oracle.compareOutputs(second.outputs).kind !== 'differs')
      return { kind: 'skip', reason: 'a difference did not repeat' };
    return this.wrongResult(oracle, difference, first.outputs);
  }

  /** A variant's result is judged only where the driver and the interpreter agree on its seed. */
  private async doubtAbout(seed: Shader, oracle: Oracle): Promise<string | undefined> {
    if (!this.seedDoubts.has(seed.words)) {
      const plan = planJob(seed.words, oracle.inputs);
      const result = 'kind' in plan ? undefined : await this.execute(plan, { untraced: true });
      const agrees = result?.kind === 'done' && oracle.compareOutputs(result.outputs).kind === 'same';
      this.seedDoubts.set(
        seed.words,
        agrees ? undefined : `the driver and the interpreter disagree on the seed ${seed.name}`,
      );
    }
    return this.seedDoubts.get(seed.words);
  }

  private wrongResult(oracle: Oracle, difference: Difference, outputs: Outputs): Outcome {
    return {
      kind: 'wrong-result',
      signature: 'wrong result',
      generic: true,
      log: `The driver computes the seed correctly, but not the variant: ${difference.message}`,
      files: () => ({
        'expected.txt': oracle.describe(oracle.expected),
        'actual.txt': oracle.describe(outputs),
        ...picturesOfDifference(oracle, difference.output, outputs),
      }),
    };
  }

  reproduction(subject: Subject, _: Configuration, file: string, kind: FailureKind): Reproduction {
    const { icdInUse } = this.driver;
    const plan = planFor(subject, kind === 'wrong-result');
    const expectations = kind === 'wrong-result' ? oracleOf(subject.seed)?.expectations() : undefined;
    const test = 'kind' in plan ? undefined : amberTest(plan, expectations ?? []);
    const env = { ...(icdInUse && { VK_ICD_FILENAMES: icdInUse }), ...this.settings.env };
    // Amber has no cube or arrayed images, and cannot put an address into a buffer.
    if (!test) {
      const run = ['run', file, '--inputs', 'seed.inputs.json', '--on', 'interpreter', '--on', 'vulkan'];
      return {
        command: shellCommand(['spvmorph', ...('job' in plan && plan.job.work ? run : ['repro', '.'])], { env }),
      };
    }
    const name = file.replace(/(\.spv)?$/, '.amber');
    return { command: shellCommand(['amber', ...test.flags, name], { env }), files: { [name]: test.script } };
  }

  async close(): Promise<void> {
    this.driver.close();
  }
}

export function vulkanTarget(settings: TargetSettings): Target {
  return new VulkanTarget(settings);
}
