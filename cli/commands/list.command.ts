import { FIRST_OWN_NUMBER, infoOf } from '../../proto/schema.ts';
import { themes } from '../../transformations/registry.ts';
import { defineCommand, EXIT_DONE } from '../command.ts';
import { jsonFlag } from '../flags.ts';
import { print, printJson } from '../messages.ts';

export default defineCommand({
  options: (parser) => parser.options(jsonFlag),

  run({ json }) {
    const rows = Object.entries(themes).flatMap(([theme, kinds]) =>
      kinds.map(({ kind, summary }) => {
        const { number } = infoOf(kind);
        return { name: kind, number, theme, portable: number < FIRST_OWN_NUMBER, summary };
      }),
    );
    const width = Math.max(...rows.map(({ name }) => name.length));
    if (json) printJson(rows);
    else print(rows.map(({ name, summary }) => `${name.padEnd(width)}  ${summary}`).join('\n'));
    return EXIT_DONE;
  },
});
