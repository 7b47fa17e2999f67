// Orders that spirv-fuzz takes from its data structures. They are accidents, but repeatable ones that show in its bytes.
import type { Kind } from '../../proto/schema.ts';
import type { Block } from '../../spirv/block.ts';
import type { Journal } from '../../spirv/journal.ts';

/** The kinds after which spirv-fuzz does not rebuild its control-flow graph. */
const KEEPING_THE_GRAPH: ReadonlySet<Kind> = new Set<Kind>([
  'access_chain',
  'add_constant_boolean',
  'add_constant_composite',
  'add_constant_null',
  'add_constant_scalar',
  'add_copy_memory',
  'add_global_undef',
  'add_global_variable',
  'add_local_variable',
  'add_no_contraction_decoration',
  'add_relaxed_decoration',
  'add_synonym',
  'add_type_array',
  'add_type_boolean',
  'add_type_float',
  'add_type_int',
  'add_type_matrix',
  'add_type_pointer',
  'add_type_struct',
  'add_type_vector',
  'adjust_branch_weights',
  'composite_construct',
  'composite_extract',
  'composite_insert',
  'compute_data_synonym_fact_closure',
  'equation_instruction',
  'load',
  'make_vector_operation_dynamic',
  'move_block_down',
  'move_instruction_down',
  'mutate_pointer',
  'permute_phi_operands',
  'push_id_through_variable',
  'record_synonymous_constants',
  'replace_constant_with_uniform',
  'replace_copy_object_with_store_load',
  'replace_id_with_synonym',
  'replace_irrelevant_id',
  'set_function_control',
  'set_loop_control',
  'set_memory_operands_mask',
  'set_selection_control',
  'store',
  'swap_commutable_operands',
  'swap_conditional_branch_operands',
  'swap_function_variables',
  'swap_two_functions',
  'toggle_access_chain_instruction',
  'vector_shuffle',
  'wrap_vector_synonym',
]);

/** spirv-fuzz lists a block's predecessors in the layout order of the time when it last built its graph. */
export class StaleLayout {
  /** Where the blocks stood that have moved since. */
  private oldPlaces = new Map<Block, number>();

  constructor(private readonly journal: Journal) {}

  noteMoving(block: Block): void {
    const { oldPlaces } = this;
    if (oldPlaces.has(block)) return;
    oldPlaces.set(block, block.index);
    if (this.journal.recording) this.journal.record(() => oldPlaces.delete(block));
  }

  noteApplied(kind: Kind): void {
    if (this.oldPlaces.size > 0 && !KEEPING_THE_GRAPH.has(kind)) this.forget();
  }

  predecessorsOf({ predecessors }: Block): Block[] {
    const { oldPlaces } = this;
    if (oldPlaces.size === 0) return predecessors;
    return predecessors.toSorted((a, b) => (oldPlaces.get(a) ?? a.index) - (oldPlaces.get(b) ?? b.index));
  }

  private forget(): void {
    const { oldPlaces } = this;
    this.oldPlaces = new Map();
    this.journal.record(() => {
      this.oldPlaces = oldPlaces;
    });
  }
}

/** The table sizes that libstdc++ goes through, as far as an OpSwitch can fill them. */
const BUCKET_COUNTS = [13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043];

/** The order in which libstdc++'s `unordered_set` lists the blocks' ids, if they are added in the order given. */
export function inHashOrder(blocks: readonly Block[]): Block[] {
  let listed: Block[] = [];
  for (const count of BUCKET_COUNTS) {
    // A new entry goes first in its bucket and a new bucket first of all. A larger table is filled from the old list.
    const buckets = new Map<number, Block[]>();
    for (const block of [...listed, ...blocks.slice(listed.length, count)])
      buckets.set(block.id % count, [...(buckets.get(block.id % count) ?? []), block]);
    listed = [...buckets.values()].flat().reverse();
    if (listed.length === blocks.length) break;
  }
  return listed;
}
