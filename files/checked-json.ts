import { z } from 'zod';
import { InputError, messageOf } from './input-error.ts';
import { parseJson } from './json.ts';
import { readParsed } from './read.ts';

type Issue = z.core.$ZodIssue;

/** Of the forms that a value may take, the complaints about the one that it came nearest to. */
function describe(issue: Issue, outer: readonly PropertyKey[] = []): string[] {
  const path = [...outer, ...issue.path];
  if (issue.code === 'invalid_union') {
    const nearest = issue.errors.find((form) =>
      form.every((inner) => inner.code !== 'invalid_type' || inner.path.length > 0),
    );
    if (nearest) return nearest.flatMap((inner) => describe(inner, path));
  }
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const cause = issue.code === 'invalid_key' ? issue.issues[0].message : issue.message;
  return [`${place ? `${place.replace(/^\./, '')}: ` : ''}${cause.replace(/^Invalid input: /, '')}`];
}

/** Reads a JSON file that must fit a schema. A complaint names the file and the place in it. */
export function readChecked<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  return readParsed(path, (text) => {
    const { success, data, error } = schema.safeParse(parseJson(text));
    if (success) return data;
    throw new InputError(
      error.issues
        .flatMap((issue) => describe(issue))
        .slice(0, 10)
        .join('; '),
    );
  });
}

export const patternSchema = z.string().check(({ value, issues }) => {
  try {
    new RegExp(value);
  } catch (error) {
    issues.push({ code: 'custom', input: value, message: messageOf(error), continue: true });
  }
});

export const formatVersionSchema = z.literal(1, {
  error: ({ input }) => (Number(input) > 1 ? 'this version needs a newer spvmorph' : 'expected the number 1'),
});
