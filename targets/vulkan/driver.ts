import { InputError } from '../../files/input-error.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import { messageSignature, topFrames } from '../../judge/signature.ts';
import type { Attempt, Failure, TargetSettings } from '../target.ts';
import { DriverProcess, type Event, traceJob } from './driver-process.ts';
import { type DriverSetting, driverSetting, listIcds, listSoftwareIcds } from './icd.ts';
import type { Answer, Greeting } from './job.ts';
import { outputsOf, type Plan } from './plan.ts';

export type DriverResult =
  { readonly kind: 'done'; readonly outputs: Outputs } | { readonly kind: 'skip'; readonly reason: string } | Failure;

type RunOptions = Pick<TargetSettings, 'timeMs' | 'memoryBytes'> & Pick<Attempt, 'untraced'>;

const START_MS = 120_000;
/** Drivers leak, so a child is replaced now and then. */
const JOBS_PER_PROCESS = 2000;

/** A Vulkan driver in a child process, which is started again after whatever ends it. One job runs at a time. */
export class Driver {
  private process: DriverProcess | undefined;
  private setting: DriverSetting | undefined;
  private description: string | undefined;

  /** Without an ICD file, it takes the system's best device, or else a software driver that is not registered. */
  constructor(
    private readonly icd: string | undefined,
    private readonly env: Readonly<Record<string, string>> = {},
  ) {}

  /** The device and the driver's version. An `InputError` says why there is no device. */
  async describe(): Promise<string> {
    if (this.description === undefined) await this.start();
    return this.description as string;
  }

  /** The ICD file in use, unless the system chooses. */
  get icdInUse(): string | undefined {
    return this.setting?.env.VK_DRIVER_FILES ?? this.icd;
  }

  private candidates(): DriverSetting[] {
    if (this.setting) return [this.setting];
    const isChosen =
      this.icd !== undefined ||
      ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].some((name) => this.env[name] ?? process.env[name]);
    return [this.icd, ...(isChosen ? [] : listSoftwareIcds())]
      .map(driverSetting)
      .map(({ loaders, env }) => ({ loaders, env: { ...env, ...this.env } }));
  }

  private async start(): Promise<DriverProcess> {
    this.close();
    let problem: string | undefined;
    for (const setting of this.candidates()) {
      const child = new DriverProcess(setting);
      const event = await child.next<Greeting>(START_MS);
      if (event.kind === 'message' && 'description' in event.message) {
        [this.process, this.setting, this.description] = [child, setting, event.message.description];
        return child;
      }
      child.kill();
      problem ??=
        event.kind === 'message' && 'problem' in event.message
          ? event.message.problem
          : `it failed to start: ${messageSignature(`${child.log}`) ?? endingOf(event)}`;
    }
    throw new InputError(
      `${this.icd ?? 'vulkan'}: no usable Vulkan device: ${problem}; \`spvmorph doctor\` lists the drivers`,
    );
  }

  async run(plan: Plan, { timeMs, memoryBytes, untraced }: RunOptions): Promise<DriverResult> {
    const old = this.process;
    const isFit = old?.isAlive && old.jobs < JOBS_PER_PROCESS && old.residentBytes < memoryBytes / 2;
    const child = old && isFit ? old : await this.start();
    child.send(plan.job);
    const event = await child.next<Answer>(timeMs, memoryBytes);
    if (event.kind === 'message') {
      const { message: answer } = event;
      if (answer.kind === 'done') return { kind: 'done', outputs: outputsOf(plan, answer.outputs) };
      if (answer.kind === 'unsupported') return { kind: 'skip', reason: answer.message };
      if (answer.kind === 'fault') throw new Error(answer.message);
    }
    this.close();
    const isTraced = !untraced && event.kind === 'exit' && event.signal;
    return failureOf(
      event,
      `${child.log}`,
      isTraced ? await traceJob(plan.job, this.setting as DriverSetting, timeMs) : '',
    );
  }

  close(): void {
    this.process?.kill();
    this.process = undefined;
  }
}

function endingOf(event: Event<Answer | Greeting>): string {
  if (event.kind === 'exceeded') return `over the ${event.limit} limit`;
  if (event.kind === 'exit') return event.signal ?? `exit status ${event.status}`;
  return 'message' in event.message ? event.message.message : '';
}

function failureOf(event: Event<Answer>, printed: string, backtrace: string): Failure {
  const ending = endingOf(event);
  const log = [printed.trimEnd(), ending, backtrace].filter(Boolean).join('\n');
  if (event.kind === 'exceeded')
    return { kind: event.limit === 'time' ? 'hang' : 'crash', signature: ending, generic: true, log };
  const isRefusal = event.kind === 'message' && event.message.kind === 'failed-call' && !event.message.isDeviceLost;
  const frames = topFrames(backtrace);
  // A stripped driver's frames name only their library.
  const library = / from \S*\/(?!libc\.)([\w+-]+)\.so/.exec(backtrace)?.[1];
  const telling = messageSignature(printed) ?? (frames && `${ending} in ${frames}`);
  return {
    kind: isRefusal ? 'error' : 'crash',
    signature: telling ?? (library ? `${ending} in ${library}` : ending),
    generic: !telling,
    log,
  };
}

/** The installed drivers that have a device. */
export async function findDrivers(): Promise<{ icd: string; description: string }[]> {
  const probes = listIcds().map(async (icd) => {
    const driver = new Driver(icd);
    try {
      return [{ icd, description: await driver.describe() }];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    } finally {
      driver.close();
    }
  });
  return (await Promise.all(probes)).flat();
}
