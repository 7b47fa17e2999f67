import type { Block } from './block.ts';
import type { SpirvFunction } from './function.ts';

const ABSENT = -1;

/** For each node, the blocks that its edges lead to. A block's node is its index. */
type Graph = readonly (readonly Block[])[];

// Trees are rebuilt after most control-flow steps, so the working storage is shared.
let stack = new Int32Array(1024);
let cursors = new Int32Array(1024);

/**
 * A dominator or post-dominator tree of one function. It is stale after any change to that function's graph.
 * Most callers only ask what is reachable, so the rest is worked out on first use.
 */
export class DominatorTree {
  /** The reachable nodes in postorder. A node's rank is its place here, so a dominator outranks what it dominates. */
  private readonly postorder: number[];
  /** The root's rank. */
  private top = ABSENT;
  private readonly ranks: number[];
  /** Three numbers a rank: the parent's rank, the place in a preorder walk of the tree and the size of the subtree. */
  private links: number[] | undefined = undefined;

  constructor(
    private readonly blocks: readonly Block[],
    private readonly graph: Graph,
    root: number,
  ) {
    const ranks = new Array<number>(graph.length);
    for (let node = 0; node < ranks.length; node++) ranks[node] = ABSENT;
    this.ranks = ranks;
    this.postorder = new Array<number>(graph.length);
    if (graph.length > 0) this.walkFrom(root);
  }

  /** The blocks of a dominator tree, in reverse postorder of the graph. */
  get order(): Block[] {
    const { postorder, blocks } = this;
    const order = new Array<Block>(this.top + 1);
    for (let rank = this.top; rank >= 0; rank--) order[this.top - rank] = blocks[postorder[rank]];
    return order;
  }

  contains(block: Block): boolean {
    return this.ranks[block.index] >= 0;
  }

  /** Whether an edge between two blocks of the tree leads back along the walk, as one that closes a cycle does. */
  leadsBack(from: Block, to: Block): boolean {
    return this.ranks[to.index] >= this.ranks[from.index];
  }

  /** False if either block is outside the tree. A block in it dominates itself. */
  dominates(a: Block, b: Block): boolean {
    const upper = this.ranks[a.index];
    const lower = this.ranks[b.index];
    if (!(lower >= 0 && upper >= lower)) return false;
    if (upper === lower || upper === this.top) return true;
    const links = this.links ?? this.link();
    const distance = links[3 * lower + 1] - links[3 * upper + 1];
    return distance >= 0 && distance < links[3 * upper + 2];
  }

  /** The immediate dominator or post-dominator, where there is one. */
  parentOf(block: Block): Block | undefined {
    const rank = this.ranks[block.index];
    if (!(rank >= 0) || rank === this.top) return undefined;
    const parent = this.postorder[(this.links ?? this.link())[3 * rank]];
    return parent < this.blocks.length ? this.blocks[parent] : undefined;
  }

  private walkFrom(root: number): void {
    const { graph, ranks, postorder } = this;
    if (stack.length < graph.length) {
      stack = new Int32Array(2 * graph.length);
      cursors = new Int32Array(2 * graph.length);
    }
    const nodes = stack;
    const places = cursors;
    let node = root;
    let cursor = 0;
    ranks[root] = 0;
    for (let depth = 0; ; ) {
      const edges = graph[node];
      if (cursor < edges.length) {
        const next = edges[cursor++].index;
        if (ranks[next] !== ABSENT) continue;
        ranks[next] = 0;
        nodes[depth] = node;
        places[depth++] = cursor;
        node = next;
        cursor = 0;
      } else {
        ranks[node] = ++this.top;
        postorder[this.top] = node;
        if (depth-- === 0) return;
        node = nodes[depth];
        cursor = places[depth];
      }
    }
  }

  private link(): number[] {
    const { top } = this;
    const links = new Array<number>(3 * top + 3);
    for (let rank = 0; rank <= top; rank++) {
      links[3 * rank] = ABSENT;
      links[3 * rank + 1] = 0;
      links[3 * rank + 2] = 1;
    }
    links[3 * top] = top;
    for (let again = true; again; ) again = this.raiseParents(links);
    for (let rank = 0; rank < top; rank++) links[3 * links[3 * rank] + 2] += links[3 * rank + 2];
    // Each parent hands out the next free places under it.
    const free = cursors;
    free[top] = 1;
    for (let rank = top - 1; rank >= 0; rank--) {
      const parent = links[3 * rank];
      links[3 * rank + 1] = free[parent];
      free[rank] = free[parent] + 1;
      free[parent] += links[3 * rank + 2];
    }
    this.links = links;
    return links;
  }

  /**
   * One round of Cooper, Harvey and Kennedy's algorithm, along outgoing edges. Answers whether another is needed,
   * which is only so where a cycle has two entrances.
   */
  private raiseParents(links: number[]): boolean {
    const { graph, ranks, postorder } = this;
    let again = false;
    for (let source = this.top; source >= 0; source--) {
      const edges = graph[postorder[source]];
      for (let at = 0; at < edges.length; at++) {
        const target = ranks[edges[at].index];
        const old = links[3 * target];
        let parent = old === ABSENT ? source : old;
        for (let other = source; other !== parent; ) {
          if (other < parent) other = links[3 * other];
          else parent = links[3 * parent];
        }
        links[3 * target] = parent;
        if (target >= source && parent !== old) again = true;
      }
    }
    return again;
  }
}

export function dominatorsOf({ blocks }: SpirvFunction): DominatorTree {
  const graph = new Array<readonly Block[]>(blocks.length);
  for (let at = 0; at < blocks.length; at++) graph[at] = blocks[at].successors;
  return new DominatorTree(blocks, graph, 0);
}

export function structuralDominatorsOf({ blocks }: SpirvFunction): DominatorTree {
  const graph = new Array<readonly Block[]>(blocks.length);
  for (let at = 0; at < blocks.length; at++) graph[at] = blocks[at].structuralSuccessors;
  return new DominatorTree(blocks, graph, 0);
}

/** The edges are turned round, and one more node leads to every block that has none. */
export function postDominatorsOf({ blocks }: SpirvFunction): DominatorTree {
  const graph = new Array<Block[]>(blocks.length + 1);
  for (let at = 0; at < graph.length; at++) graph[at] = [];
  for (const block of blocks) {
    const { successors } = block;
    if (successors.length === 0) graph[blocks.length].push(block);
    for (let at = 0; at < successors.length; at++) graph[successors[at].index].push(block);
  }
  return new DominatorTree(blocks, graph, blocks.length);
}
