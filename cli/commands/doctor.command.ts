import { takeInventory } from '../../targets/inventory.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { jsonFlag } from '../flags.ts';
import { print, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) => parser.options(jsonFlag),

  async run({ json }) {
    const tools = await takeInventory();
    const lines = tools.flatMap(({ name, neededFor, found, install }) => [
      `${name}: ${found.length > 0 ? 'found' : 'missing'} (for ${neededFor})`,
      ...found.map(({ path, version }) => `    ${version}  [${path}]`),
      ...(found.length > 0
        ? []
        : install.map((command, at) => `    ${at === 0 ? 'to install:' : '        or:'} ${command}`)),
    ]);
    if (json) printJson({ node: process.version, tools });
    else print([...lines, '', '`fuzz`, `replay`, `shrink`, `reduce` and `show` need none of these.'].join('\n'));
    return EXIT_DONE;
  },
});
