import { statement, typeDeclaration } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isMerge } from '../../../spirv/opcodes.ts';
import { encodeString } from '../../../spirv/strings.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { isLiteralString } from './odd-names.ts';

const FILE_NAMES: readonly string[] = ['shader.glsl', '', 'C:\\a b\\c.hlsl', 'a"b', '*/'];

/**
 * Puts an OpLine before an instruction, among OpPhis and variables too, and an OpNoLine after it where no other
 * line follows. Lines have no meaning.
 */
export const addDebugLine = defineTransformation({
  kind: 'add_debug_line',
  summary: 'Gives an instruction a source line.',
  weight: 2,
  freshIds: ({ fileId }) => [fileId],

  check({ module }, { instruction, fileId, fileName }) {
    const target = locate(module, instruction);
    if (!target) return refuse('no-such-instruction');
    if (target.previous && isMerge(target.previous.opcode)) return refuse('parts-merge-from-branch');
    if (!module.isFresh(fileId) && module.opcodeOf(fileId) !== Op.String) return refuse('id-in-use');
    return isLiteralString(fileName) ? accept(target) : refuse('not-a-literal-string');
  },

  apply({ module, edit }, target, { fileId, fileName, line, column }) {
    if (module.isFresh(fileId))
      edit.insert(module.sources, typeDeclaration(Op.String, fileId, ...encodeString(fileName)));
    edit.setLines(target, [statement(Op.Line, fileId, line, column)]);
  },

  propose({ module, sites, choose, fresh }) {
    const target =
      (choose.chance(0.3) && sites.withOpcode([Op.Phi, Op.Variable, Op.LoopMerge, Op.FunctionCall])) ||
      sites.instruction(({ previous }) => !previous || !isMerge(previous.opcode));
    if (!target) return undefined;
    const file = choose.chance(0.9) ? choose.pick(module.withOpcode(Op.String)) : undefined;
    return {
      instruction: descriptorOf(target),
      fileId: file?.id ?? fresh(),
      fileName: file ? '' : choose.oneOf(FILE_NAMES),
      line: choose.chance(0.9) ? choose.below(100) : choose.word(),
      column: choose.below(80),
    };
  },
});
