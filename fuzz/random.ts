import { Arbitrary, type Random, sample, Value } from 'fast-check';

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** Value number `index` of a random seed, without drawing those before it. Both are mixed, as nearby seeds start alike. */
export function sampleAt<T>(arbitrary: Arbitrary<T>, seed: number, index = 0): T {
  const mixed = mix(mix(mix(seed % 2 ** 32) ^ Math.floor(seed / 2 ** 32)) + index);
  return sample(arbitrary, { seed: mixed, numRuns: 1, unbiased: true })[0];
}

class OwnRandom extends Arbitrary<Random> {
  generate(random: Random): Value<Random> {
    return new Value(random, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Random {
    return false;
  }

  shrink(): never {
    throw new Error('a source of draws does not shrink');
  }
}

/** The draws that `sampleAt` gives an arbitrary, for choices that are never shrunk. */
export function randomFor(seed: number, index = 0): Random {
  return sampleAt(new OwnRandom(), seed, index);
}
