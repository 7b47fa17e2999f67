// A record is a claim about the seed, which replay takes on trust so that it needs no inputs. It applies only before
// the first edit, and so stays true whichever other steps are dropped.
import { type Profile, profileOf } from '../../../interpreter/profile.ts';
import type { Context } from '../../engine/context.ts';

/** Undefined unless the inputs are pinned and the module is still the seed. */
export function profileForRecords({ module, seed }: Context): Profile | undefined {
  return seed.inputs && !module.isEdited ? profileOf(seed.words, seed.inputs) : undefined;
}
