import type { Fact } from '../proto/messages.generated.ts';
import type { CompiledShader } from './execute.ts';
import type { Inputs } from './inputs.ts';
import { inputsToJson } from './inputs-json.ts';
import type { ShaderInterface } from './interface.ts';
import type { Program } from './machine/program.ts';
import { type MemoryMap, memoryMapOf } from './memory-map.ts';
import { describeNumbers, type OutputNumber, outputNumbersOf } from './output-numbers.ts';
import type { Outputs } from './outputs.ts';

/** A shader with all of its inputs. It says nothing of whether the shader is well defined on them. */
export class Workload {
  readonly interface: ShaderInterface;
  private readonly memoryMap: MemoryMap;

  /** `facts` are the seed's, made to agree with the inputs, and more about uniforms that follow from them. */
  constructor(
    readonly shader: CompiledShader,
    readonly program: Program,
    shaderInterface: ShaderInterface,
    readonly inputs: Inputs,
    readonly facts: readonly Fact[],
  ) {
    this.interface = shaderInterface;
    this.memoryMap = memoryMapOf(program, shaderInterface, inputs);
  }

  /** The numbers that the outputs of a run hold. */
  numbersIn(outputs: Outputs): Map<string, OutputNumber[]> {
    return outputNumbersOf(this.interface, this.inputs, this.memoryMap, outputs, this.program.entry.kind);
  }

  /** For outputs of which nothing is expected. */
  describe(outputs: Outputs): string {
    return [...this.numbersIn(outputs)]
      .flatMap(([name, numbers]) => describeNumbers(name, numbers, outputs.get(name), (text) => `${text}?`))
      .join('\n');
  }

  /** The text of a NAME.inputs.json that gives these very inputs. */
  inputsJson(): string {
    return inputsToJson(this.inputs, this.interface, this.memoryMap);
  }
}
