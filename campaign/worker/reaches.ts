// Keeps a worker from telling the coordinator of the same edges twice.
import { Reached } from '../../fuzz/edges.ts';
import type { Configuration, Edges } from '../../targets/target.ts';
import type { Reach } from '../tasks.ts';
import type { Bench } from './hits.ts';

export class Reaches {
  /** By the target's name. */
  private readonly told = new Map<string, { readonly build: string; readonly reached: Reached }>();
  private untold: Reach[] = [];

  /** Answers whether any edge was new to this worker. */
  note({ name: target, judge }: Bench, configuration: Configuration, { build, counts }: Edges): boolean {
    const before = this.told.get(target);
    const known = before?.build === build ? before : { build, reached: new Reached() };
    this.told.set(target, known);
    const { edges } = known.reached;
    const features = known.reached.addRun(counts);
    if (features.length > 0)
      this.untold.push({
        target,
        build,
        features,
        configuration: configuration.map((word) => judge.examiner.mask(word)),
      });
    return known.reached.edges > edges;
  }

  /** Undefined if nothing is new since the last time. */
  take(): Reach[] | undefined {
    const { untold } = this;
    this.untold = [];
    return untold.length > 0 ? untold : undefined;
  }
}
