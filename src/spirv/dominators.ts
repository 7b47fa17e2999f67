import type { Block } from './block.ts';
import type { SpirvFunction } from './function.ts';

const ABSENT = -1;

/** Edges in compressed rows: those of node `n` are `targets[starts[n]]` up to `targets[starts[n + 1]]`. */
class Graph {
  starts = new Int32Array(256);
  targets = new Int32Array(1024);
  nodeCount = 0;
  edgeCount = 0;

  reset(nodeCount: number): void {
    if (this.starts.length <= nodeCount + 1) this.starts = new Int32Array(2 * nodeCount + 2);
    this.nodeCount = 0;
    this.edgeCount = 0;
  }

  addEdge(target: number): void {
    if (this.edgeCount === this.targets.length) this.reserve(this.edgeCount + 1);
    this.targets[this.edgeCount++] = target;
  }

  endNode(): void {
    this.starts[++this.nodeCount] = this.edgeCount;
  }

  /** Becomes `source` with every edge turned round. */
  reverse(source: Graph): void {
    const { nodeCount, edgeCount } = source;
    this.reset(nodeCount);
    this.reserve(edgeCount);
    const { starts, targets } = this;
    starts.fill(0, 0, nodeCount + 2);
    for (let edge = 0; edge < edgeCount; edge++) starts[source.targets[edge] + 2]++;
    for (let node = 2; node <= nodeCount; node++) starts[node] += starts[node - 1];
    for (let node = 0; node < nodeCount; node++) {
      for (let edge = source.starts[node]; edge < source.starts[node + 1]; edge++) {
        targets[starts[source.targets[edge] + 1]++] = node;
      }
    }
    this.nodeCount = nodeCount;
    this.edgeCount = edgeCount;
  }

  private reserve(edgeCount: number): void {
    if (edgeCount <= this.targets.length) return;
    const targets = new Int32Array(2 * edgeCount);
    targets.set(this.targets);
    this.targets = targets;
  }
}

// Trees are rebuilt after most control-flow steps, so the working storage is shared.
const forward = new Graph();
const backward = new Graph();
let scratch = new Int32Array(1024);

/** A dominator or post-dominator tree of one function. It is stale after any change to that function's graph. */
export class DominatorTree {
  /** Three numbers a node: its parent, its place in a preorder walk and the size of its subtree. */
  private readonly nodes: number[];

  /** Cooper, Harvey and Kennedy's iterative algorithm, without recursion. */
  constructor(
    private readonly blocks: readonly Block[],
    root: number,
    out: Graph,
    into: Graph,
  ) {
    const count = out.nodeCount;
    if (scratch.length < 5 * count) scratch = new Int32Array(10 * count);
    const work = scratch;
    const RANK = 0;
    const PARENT = count;
    const POSTORDER = 2 * count;
    const STACK = 3 * count;
    const CURSOR = 4 * count;
    work.fill(ABSENT, 0, 2 * count);

    let reached = 0;
    work[STACK] = root;
    work[CURSOR] = out.starts[root];
    work[RANK + root] = 0;
    for (let depth = 0; depth >= 0; ) {
      const node = work[STACK + depth];
      if (work[CURSOR + depth] === out.starts[node + 1]) {
        work[RANK + node] = reached;
        work[POSTORDER + reached++] = node;
        depth--;
        continue;
      }
      const next = out.targets[work[CURSOR + depth]++];
      if (work[RANK + next] !== ABSENT) continue;
      work[RANK + next] = 0;
      work[STACK + ++depth] = next;
      work[CURSOR + depth] = out.starts[next];
    }

    work[PARENT + root] = root;
    for (let changed = true; changed; ) {
      changed = false;
      for (let rank = reached - 2; rank >= 0; rank--) {
        const node = work[POSTORDER + rank];
        let parent = ABSENT;
        for (let edge = into.starts[node]; edge < into.starts[node + 1]; edge++) {
          let other = into.targets[edge];
          if (work[PARENT + other] === ABSENT) continue;
          if (parent === ABSENT) parent = other;
          while (other !== parent) {
            if (work[RANK + other] < work[RANK + parent]) other = work[PARENT + other];
            else parent = work[PARENT + parent];
          }
        }
        if (work[PARENT + node] === parent) continue;
        work[PARENT + node] = parent;
        changed = true;
      }
    }

    const nodes = new Array<number>(3 * count).fill(0);
    for (let rank = 0; rank < reached; rank++) {
      const node = work[POSTORDER + rank];
      nodes[3 * node + 2]++;
      if (node !== root) nodes[3 * work[PARENT + node] + 2] += nodes[3 * node + 2];
    }
    // Parents come first in reverse postorder, and each hands out the next free places under it.
    nodes[3 * root] = ABSENT;
    work[CURSOR + root] = 1;
    for (let rank = reached - 2; rank >= 0; rank--) {
      const node = work[POSTORDER + rank];
      const parent = work[PARENT + node];
      nodes[3 * node] = parent;
      nodes[3 * node + 1] = work[CURSOR + parent];
      work[CURSOR + node] = work[CURSOR + parent] + 1;
      work[CURSOR + parent] += nodes[3 * node + 2];
    }
    this.nodes = nodes;
  }

  contains(block: Block): boolean {
    return this.nodes[3 * block.index + 2] > 0;
  }

  /** False if either block is outside the tree. A block in it dominates itself. */
  dominates(a: Block, b: Block): boolean {
    const { nodes } = this;
    const distance = nodes[3 * b.index + 1] - nodes[3 * a.index + 1];
    return distance >= 0 && distance < nodes[3 * a.index + 2] && nodes[3 * b.index + 2] > 0;
  }

  /** The immediate dominator or post-dominator, where there is one. */
  parentOf(block: Block): Block | undefined {
    const parent = this.contains(block) ? this.nodes[3 * block.index] : ABSENT;
    return parent === ABSENT || parent === this.blocks.length ? undefined : this.blocks[parent];
  }
}

/** Fills `forward`. With `sink`, one more node follows the blocks and every exit leads to it. */
function loadGraph({ blocks }: SpirvFunction, structural: boolean, sink: boolean): void {
  forward.reset(blocks.length + 1);
  for (const block of blocks) {
    const { successors } = block;
    for (let at = 0; at < successors.length; at++) forward.addEdge(successors[at].index);
    if (structural && block.merge) {
      for (const target of [block.mergeBlock, block.continueTarget]) {
        if (target?.fn === block.fn) forward.addEdge(target.index);
      }
    }
    if (sink && successors.length === 0) forward.addEdge(blocks.length);
    forward.endNode();
  }
  if (sink || blocks.length === 0) forward.endNode();
  backward.reverse(forward);
}

export function dominatorsOf(fn: SpirvFunction): DominatorTree {
  loadGraph(fn, false, false);
  return new DominatorTree(fn.blocks, 0, forward, backward);
}

export function structuralDominatorsOf(fn: SpirvFunction): DominatorTree {
  loadGraph(fn, true, false);
  return new DominatorTree(fn.blocks, 0, forward, backward);
}

export function postDominatorsOf(fn: SpirvFunction): DominatorTree {
  loadGraph(fn, false, true);
  return new DominatorTree(fn.blocks, fn.blocks.length, backward, forward);
}

export function structuralPostDominatorsOf(fn: SpirvFunction): DominatorTree {
  loadGraph(fn, true, true);
  return new DominatorTree(fn.blocks, fn.blocks.length, backward, forward);
}
