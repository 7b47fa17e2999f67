import { packagePath } from '../files/package-root.ts';

export type Row = Readonly<Record<string, string | number | undefined>>;

/** One table of `npm run bench`. It gets an empty folder, and throws if an output is wrong. */
export type Bench = (scratch: string) => Row[] | Promise<Row[]>;

/** The built command. */
export const spvmorph: readonly string[] = [process.execPath, packagePath('dist', 'spvmorph.cjs')];

/** spirv-fuzz, where there is one to compare with. */
export const peer: string | undefined = process.env.SPIRV_FUZZ || undefined;
