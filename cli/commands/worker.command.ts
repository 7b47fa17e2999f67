import { settingsOf } from '../../campaign/config.ts';
import { workForFarm } from '../../campaign/farm/farm-worker.ts';
import { InputError } from '../../files/input-error.ts';
import { checkTargets, installedTargets } from '../../targets/spec.ts';
import { DEFAULT_JOBS, machineFlags, withGreedyLists } from '../campaign-flags.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { durationFlag } from '../flags.ts';
import { untilInterrupted } from '../interruption.ts';
import { inform } from '../messages.ts';

export default defineCommand({
  options: (parser) =>
    withGreedyLists(parser)
      .options({
        ...machineFlags,
        redis: { ...machineFlags.redis, demandOption: true },
        'idle-exit': durationFlag('idle-exit', 'End after this long without a campaign (default: never)'),
      })
      .epilogue('Without --target or --config, it offers every built-in target that is installed.'),

  async run(flags) {
    const { targets: named, baseline, jobs = DEFAULT_JOBS, timeout, memory } = settingsOf(flags);
    await checkTargets(baseline ? [...named, baseline] : named);
    const targets = named.length > 0 ? named : await installedTargets({ timeMs: timeout, memoryBytes: memory });
    if (targets.length === 0) throw new InputError('no compiler was found; name one with --target');
    await untilInterrupted((signal) =>
      workForFarm({ address: flags.redis, targets, baseline, jobs, idleMs: flags.idleExit, signal, say: inform }),
    );
    // The queue's client would go on trying to reach a server that is away.
    return process.exit(EXIT_DONE);
  },
});
