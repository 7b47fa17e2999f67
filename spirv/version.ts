/** The N of the SPIR-V 1.N in a module's header. */
export function minorVersionOf(words: Uint32Array): number {
  return (words[1] >>> 8) & 0xff;
}
