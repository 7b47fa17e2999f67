import { InputError } from '../files/input-error.ts';
import { kindRows, type Messages } from './messages.generated.ts';

/** The name of a transformation, as in the `Transformation` oneof. */
export type Kind = keyof Messages;

export interface KindInfo {
  readonly kind: Kind;
  readonly jsonName: string;
  readonly number: number;
  /** The name of its message. */
  readonly type: string;
  /** The fields that we have added to the message. */
  readonly ownFields: readonly string[];
}

/** Kinds and fields below this number belong to spirv-fuzz. */
export const FIRST_OWN_NUMBER = 1000;

/** In number order. */
export const kindInfos = kindRows as readonly KindInfo[];
const byName = new Map(kindInfos.map((info) => [info.kind as string, info]));

export function isKind(name: string): name is Kind {
  return byName.has(name);
}

/** Hyphens may stand for underscores. */
export function kindsNamed(names: readonly string[]): Kind[] {
  return names.map((name) => {
    const kind = name.trim().replaceAll('-', '_');
    if (isKind(kind)) return kind;
    throw new InputError(`there is no transformation "${name}" (\`spvmorph list\` names them)`);
  });
}

export function infoOf(kind: Kind): KindInfo {
  return byName.get(kind) as KindInfo;
}
