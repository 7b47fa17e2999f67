// What runs of an instrumented compiler have reached. A feature is an edge together with about how often it was taken.

/** A count belongs to the last of these that it reaches. */
const THRESHOLDS = [1, 2, 3, 4, 8, 16, 32, 128];
const CLASS_OF_COUNT = Uint8Array.from({ length: 256 }, (_, count) =>
  THRESHOLDS.findLastIndex((least) => count >= least),
);

export const edgeOf = (feature: number): number => feature >>> 3;

/** What is new about some features. */
export interface Gain {
  /** Those on edges that were never taken. */
  readonly onNewEdges: readonly number[];
  readonly all: readonly number[];
}

/** For one build of one compiler. */
export class Reached {
  edges = 0;
  /** For each edge, a bit for each class of count. */
  private classes = new Uint8Array(0);

  /** Takes in one run, which has a count for each edge, and answers the features that it is the first to have. */
  addRun(counts: Uint8Array): readonly number[] {
    const { classes } = this;
    const features: number[] = [];
    for (let edge = 0; edge < counts.length; edge++) {
      const count = counts[edge];
      if (count > 0 && (edge >= classes.length || !(classes[edge] & (1 << CLASS_OF_COUNT[count]))))
        features.push(8 * edge + CLASS_OF_COUNT[count]);
    }
    return this.add(features).all;
  }

  add(features: readonly number[]): Gain {
    const [onNewEdges, all]: number[][] = [[], []];
    for (const feature of features) {
      const [edge, bit] = [edgeOf(feature), 1 << (feature & 7)];
      if (edge >= this.classes.length) this.grow(2 * edge + 1);
      if (this.classes[edge] === 0) onNewEdges.push(feature);
      if (!(this.classes[edge] & bit)) all.push(feature);
      this.classes[edge] |= bit;
    }
    this.edges += onNewEdges.length;
    return { onNewEdges, all };
  }

  private grow(length: number): void {
    const larger = new Uint8Array(length);
    larger.set(this.classes);
    this.classes = larger;
  }
}
