import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../files/input-error.ts';
import type { Outputs } from '../../interpreter/outputs.ts';
import type { Event } from '../../process/helper-process.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Call, DriverFailed, Executed, Observation, TargetSettings, Unable } from '../target.ts';
import type { Capture } from './capture/recorder.ts';
import { type DriverProcess, startDriverProcess, traceJob } from './driver-process.ts';
import { type DriverSetting, driverSetting, listIcds, listSoftwareIcds } from './icd.ts';
import type { Answer, DeviceRecipe, Greeting, PipelineJob } from './job.ts';
import { outputsOf } from './plan.ts';
import { complaintIn } from './validators.ts';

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
  /** What its device was created with, once it has started. */
  recipe: DeviceRecipe | undefined;
  private bare: Driver | undefined;
  private process: DriverProcess | undefined;
  private setting: DriverSetting | undefined;
  private description: string | undefined;

  /** Without an ICD file, it takes the system's best device, or else a software driver that is not registered. */
  constructor(
    private readonly icd: string | undefined,
    private readonly env: Readonly<Record<string, string>> = {},
    private readonly listens = false,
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
    const setting = this.setting as DriverSetting;
    this.bare ??= new Driver(this.icd);
    // A layer may be what put this device first.
    this.bare.setting = { ...setting, env: { ...setting.env, ...NO_LAYERS }, device: this.description };
    return this.bare;
  }

  private candidates(): DriverSetting[] {
    if (this.setting) return [this.setting];
    const isChosen =
      this.icd !== undefined ||
      ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].some((name) => this.env[name] ?? process.env[name]);
    return [this.icd, ...(isChosen ? [] : listSoftwareIcds())]
      .map(driverSetting)
      .map((setting) => ({ ...setting, env: { ...setting.env, ...this.env }, listens: this.listens }));
  }

  private async start(): Promise<DriverProcess> {
    this.stop();
    let problem: string | undefined;
    for (const setting of this.candidates()) {
      const child = startDriverProcess(setting);
      const event = await child.next<Greeting>(START_MS);
      if (event.kind === 'message' && 'description' in event.message) {
        [this.process, this.setting, this.description] = [child, setting, event.message.description];
        ({ layers: this.layers, recipe: this.recipe, definesRemainders: this.definesRemainders } = event.message);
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

  async run(
    { job, capture }: { job: PipelineJob; capture?: Capture | undefined },
    { timeMs, memoryBytes, signal }: RunOptions,
  ): Promise<DriverResult> {
    const old = this.process;
    const isFit = old?.isAlive && old.jobs < JOBS_PER_PROCESS && old.residentBytes < memoryBytes / 2;
    const child = old && isFit ? old : await this.start();
    child.send(job);
    const event = await child.next<Answer>(timeMs, memoryBytes, signal);
    signal?.throwIfAborted();
    const answer = event.kind === 'message' ? event.message : undefined;
    const setting = this.setting as DriverSetting;
    // What it printed before it answered may be read a moment later.
    await setImmediate();
    const complaint = setting.listens ? complaintIn(`${child.log}`) : undefined;
    if (answer?.kind === 'done' && !complaint) {
      const outputs = outputsOf(capture, answer.outputs);
      return typeof outputs === 'string' ? { kind: 'unable', reason: outputs } : { kind: 'done', outputs };
    }
    if (answer?.kind === 'unsupported') return { kind: 'unable', reason: answer.message };
    if (answer?.kind === 'fault') throw new Error(answer.message);
    this.stop();
    return {
      kind: 'driver-failed',
      printed: `${child.log}`,
      ending: endingOf(event),
      exceeded: event.kind === 'exceeded' ? event.limit : undefined,
      survived: answer?.kind === 'done' || (answer?.kind === 'failed-call' && !answer.isDeviceLost),
      complaint,
      trace: async () => (event.kind === 'exit' && event.signal ? traceJob(job, setting, timeMs) : ''),
    };
  }

  /** What `run` observes on this driver, with a way to ask again where layers stood above it. */
  async observe(run: (driver: Driver) => Promise<Executed | DriverFailed | Unable>): Promise<Observation> {
    const observation = await run(this);
    if (observation.kind === 'unable' || this.layers.length === 0) return observation;
    return { ...observation, layers: { names: this.layers, runWithout: () => run(this.withoutLayers()) } };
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
  return 'message' in event.message ? event.message.message : 'the pipeline was created';
}

/** The description of its device, unless it has none. It is closed afterwards. */
export async function probe(driver: Driver): Promise<string | undefined> {
  try {
    return await driver.describe();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  } finally {
    driver.close();
  }
}

/** The installed drivers that have a device. */
export async function findDrivers(): Promise<{ icd: string; description: string }[]> {
  const probes = listIcds().map(async (icd) => {
    const description = await probe(new Driver(icd));
    return description === undefined ? [] : [{ icd, description }];
  });
  return (await Promise.all(probes)).flat();
}
