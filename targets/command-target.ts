// Any compiler or runner by its command line, and chains of them.
import { basename, extname } from 'node:path';
import type { FileContent } from '../files/write.ts';
import { Command, commandWords, REPORT_FILE } from './command.ts';
import { INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { Secrets } from './secrets.ts';
import { outputCommand, toolCommand } from './shell-command.ts';
import type { Compiled, Configuration, Observation, Target, TargetSettings } from './target.ts';

/** A configuration that starts with this word runs only the links that it names. Any other runs them all. */
const CHAIN = 'chain';
const LINK = /^link-([1-9]\d*):/;
const numberOf = (word: string): number => Number(LINK.exec(word)?.[1]);

export function commandTarget(settings: TargetSettings): Target {
  const { chain } = settings;
  const commands = chain?.map((location) => commandWords({ location })) ?? [commandWords(settings)];
  const links = commands.map((words) => new Command(words, settings));
  const secrets = new Secrets(settings);
  const whole = chain ? [CHAIN, ...commands.map(([name], at) => `link-${at + 1}:${secrets.mask(basename(name))}`)] : [];

  const linksOf = ([first, ...names]: Configuration): Command[] =>
    chain && first === CHAIN ? links.filter((_, at) => names.some((name) => numberOf(name) === at + 1)) : links;

  return {
    // An unknown program may take any flag for a file's name, so it is not asked for its version.
    versions: async () => links.map(({ program }) => `compiler: ${program}`),
    configurations: () => [whole],
    knows: async (word) => word === CHAIN || (LINK.test(word) && (!chain || numberOf(word) <= links.length)),
    // The judge blames a link as it does a pass, and reduces the module that reached it.
    passesIn: async (words) =>
      chain && words[0] === CHAIN ? { options: [CHAIN], passes: words.slice(1) } : { options: words, passes: [] },

    async run(job, configuration, call) {
      let input: [string, FileContent] = [INPUT_MODULE, job.words];
      let isTranslated = false;
      const earlier: Compiled[] = [];
      for (const link of linksOf(configuration)) {
        const seen: Observation = await link.run(job, input, call);
        if (seen.kind !== 'compiled') return { ...seen, earlier };
        earlier.push({ ...seen, isTranslated });
        if (!seen.output) continue;
        const { name, bytes, isModule } = seen.output;
        if (!bytes) break;
        input = [`variant${extname(name)}`, bytes];
        isTranslated ||= !isModule;
      }
      const last = earlier.pop() ?? { kind: 'compiled', printed: '' };
      return { ...last, earlier };
    },

    reproduction(request) {
      const { job, file, configuration, evidence } = request;
      const chosen = linksOf(configuration);
      const inputs = file.replace(/\.spv$/, '.inputs.json');
      const seed = file === INPUT_MODULE ? 'seed.spv' : file;
      let input = file;
      const calls = chosen.map((link, at) => {
        const { outputName } = link;
        const output = outputName && at < chosen.length - 1 ? `link-${at + 1}${extname(outputName)}` : outputName;
        const words = link.shown(job, { input, output: output ?? '', inputs, seed });
        input = output ?? input;
        return toolCommand(words, request, settings);
      });
      const shown =
        input === REPORT_FILE && (evidence === 'meaning' || evidence === 'validity') ? ` && cat ${input}` : '';
      return { command: calls.join(' && ') + (input === OUTPUT_MODULE ? outputCommand(request) : shown) };
    },
  };
}
