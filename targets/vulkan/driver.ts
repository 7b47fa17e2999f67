import { InputError } from '../../files/input-error.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Call, DriverFailed, TargetSettings, Unable } from '../target.ts';
import { DriverProcess, type Event, traceJob } from './driver-process.ts';
import { type DriverSetting, driverSetting, listIcds, listSoftwareIcds } from './icd.ts';
import type { Answer, Greeting } from './job.ts';
import { outputsOf, type Plan } from './plan.ts';

export type DriverResult = { readonly kind: 'done'; readonly outputs: Outputs } | Unable | DriverFailed;

type RunOptions = Pick<TargetSettings, 'memoryBytes'> & Call;

const START_MS = 120_000;
/** Drivers leak, so a child is replaced now and then. */
const JOBS_PER_PROCESS = 2000;
/** The loader's variables that turn layers on or off. */
const NO_LAYERS = {
  VK_INSTANCE_LAYERS: '',
  VK_LOADER_LAYERS_ENABLE: '',
  VK_LOADER_LAYERS_ALLOW: '',
  VK_LOADER_LAYERS_DISABLE: '~all~',
};

/** A Vulkan driver in a child process, which is started again after whatever ends it. One job runs at a time. */
export class Driver {
  /** The layers that the loader put above the driver, once it has started. */
  layers: readonly string[] = [];
  /** Whether the device has maintenance8, and so owes the remainder of a negative number. Known once it has started. */
  definesRemainders = false;
  private bare: Driver | undefined;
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

  /** The same device, once this one has started, in a process of its own with every layer off that can be turned off. */
  withoutLayers(): Driver {
    const { loaders, env } = this.setting as DriverSetting;
    this.bare ??= new Driver(this.icd);
    // A layer may be what put this device first.
    this.bare.setting = { loaders, env: { ...env, ...NO_LAYERS }, device: this.description };
    return this.bare;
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
    this.stop();
    let problem: string | undefined;
    for (const setting of this.candidates()) {
      const child = new DriverProcess(setting);
      const event = await child.next<Greeting>(START_MS);
      if (event.kind === 'message' && 'description' in event.message) {
        [this.process, this.setting, this.description] = [child, setting, event.message.description];
        ({ layers: this.layers, definesRemainders: this.definesRemainders } = event.message);
        return child;
      }
      child.kill();
      problem ??=
        event.kind === 'message' && 'problem' in event.message
          ? event.message.problem
          : `it failed to start: ${`${child.log}`.trim().split('\n').at(-1) || endingOf(event)}`;
    }
    throw new CannotStart(
      `${this.icd ?? 'vulkan'}: no usable Vulkan device: ${problem}; \`spvmorph doctor\` lists the drivers`,
    );
  }

  async run(plan: Plan, { timeMs, memoryBytes, signal }: RunOptions): Promise<DriverResult> {
    const old = this.process;
    const isFit = old?.isAlive && old.jobs < JOBS_PER_PROCESS && old.residentBytes < memoryBytes / 2;
    const child = old && isFit ? old : await this.start();
    child.send(plan.job);
    const event = await child.next<Answer>(timeMs, memoryBytes, signal);
    signal?.throwIfAborted();
    const answer = event.kind === 'message' ? event.message : undefined;
    if (answer?.kind === 'done') return { kind: 'done', outputs: outputsOf(plan, answer.outputs) };
    if (answer?.kind === 'unsupported') return { kind: 'unable', reason: answer.message };
    if (answer?.kind === 'fault') throw new Error(answer.message);
    this.stop();
    const setting = this.setting as DriverSetting;
    return {
      kind: 'driver-failed',
      printed: `${child.log}`,
      ending: endingOf(event),
      exceeded: event.kind === 'exceeded' ? event.limit : undefined,
      survived: answer?.kind === 'failed-call' && !answer.isDeviceLost,
      trace: async () => (event.kind === 'exit' && event.signal ? traceJob(plan.job, setting, timeMs) : ''),
    };
  }

  close(): void {
    this.stop();
    this.bare?.close();
  }

  private stop(): void {
    this.process?.kill();
    this.process = undefined;
  }
}

function endingOf(event: Event<Answer | Greeting>): string {
  if (event.kind === 'exceeded') return `over the ${event.limit} limit`;
  if (event.kind === 'exit') return event.signal ?? `exit status ${event.status}`;
  return 'message' in event.message ? event.message.message : '';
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
