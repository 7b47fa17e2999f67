// Drivers' own checks of what their compilers make.

/** Turns on the validators that a release build has, and turns off the caches that a driver keeps in memory. */
export const STRICT_ENV: Readonly<Record<string, string>> = {
  ACO_DEBUG: 'validateir,validatera',
  RADV_DEBUG: 'nocache',
  VK_ENABLE_PIPELINE_CACHE: 'false',
};

/** In a release build, ACO prints this and carries on. After the colon comes the instruction. */
const ACO_ERROR = /^ACO ERROR:\s+(?:In file .*\s+)?([^:\n]+)/m;

/** The gist of the first complaint in a driver's log. */
export function complaintIn(log: string): string | undefined {
  const gist = ACO_ERROR.exec(log)?.[1];
  return gist && `ACO ERROR: ${gist}`;
}
