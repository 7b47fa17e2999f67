// Drivers' own checks of what their compilers make.

type Env = Readonly<Record<string, string>>;

/** Lists of options. They turn on the validators that a release build has, and turn off RADV's cache in memory. */
const OPTIONS: Env = { ACO_DEBUG: 'validateir,validatera', RADV_DEBUG: 'nocache' };

/** A user's own options are added to ours, and do not replace them. */
export function withStrictness(env: Env): Env {
  const lists = Object.entries(OPTIONS).map(([name, ours]) => {
    const theirs = env[name] ?? process.env[name];
    return [name, theirs ? `${ours},${theirs}` : ours];
  });
  return { VK_ENABLE_PIPELINE_CACHE: 'false', ...env, ...Object.fromEntries(lists) };
}

/** In a release build, ACO prints this and carries on. After the colon comes the instruction. */
const ACO_ERROR = /^ACO ERROR:\s+(?:In file .*\s+)?([^:\n]+)/m;
export const PARSING_FAILURE = /SPIR-V parsing FAILED:\s+(?:In file .*\s+)?(.+)/;

/** The gist of the first complaint in a driver's log. Whether the driver lives through what follows one is chance. */
export function complaintIn(log: string): string | undefined {
  const [fromAco, fromParser] = [ACO_ERROR, PARSING_FAILURE].map((pattern) => pattern.exec(log)?.[1]);
  return fromParser ? `SPIR-V parsing FAILED: ${fromParser}` : fromAco && `ACO ERROR: ${fromAco}`;
}
