// Writes down the creation of Vulkan's objects as statements of C.
import type { ObjectName } from '../native/api.ts';
import type { Maker } from '../native/pipeline.ts';
import { type Members, membersOfStructure, type StructureName } from '../native/structures.ts';
import type { PipelineKind } from '../stages.ts';

/** A variable of the program. */
class Variable {
  constructor(
    readonly type: string,
    readonly name: string,
  ) {}
}

const WIDTH = 100;

export const indented = (lines: readonly string[]): string => lines.join('\n').replace(/^/gm, '  ');

/** The parts, on as few lines as they fit. */
export function filled(parts: readonly string[], separator: string): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last === undefined || last.length + part.length > WIDTH) lines.push(part);
    else lines[lines.length - 1] = `${last}${separator}${part}`;
  }
  return lines;
}

export function braced(parts: readonly string[]): string {
  const line = `{${parts.join(', ') || 0}}`;
  return line.length <= WIDTH && !line.includes('\n') ? line : `{\n${indented(parts.map((part) => `${part},`))}\n}`;
}

/** A name in a module may hold anything. */
function stringLiteral(text: string): string {
  const bytes = Buffer.from(text).toString('latin1');
  return `"${bytes.replace(/\W/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

function expressionOf(type: string, value: unknown): string {
  if (value instanceof Variable) return value.name;
  if (typeof value === 'string') return stringLiteral(value);
  if (typeof value === 'number') return value === 0xffffffff ? '~0u' : `${value}`;
  if (!type.endsWith('*')) return initialiserOf(type as StructureName, value as Members);
  const [element, values] = [type.slice(0, -1), [value].flat()];
  const name = values[0] instanceof Variable ? values[0].type : `Vk${element}`;
  return `(${name}[])${braced(values.map((one) => expressionOf(element, one)))}`;
}

function initialiserOf(name: StructureName, members: Members): string {
  const parts = membersOfStructure(name).flatMap(([member, type]) => {
    const value = members[member];
    if (member === 'sType') return `VK_STRUCTURE_TYPE_${name.replace(/(?<=[a-z])[A-Z]/g, '_$&').toUpperCase()}`;
    return !value || (Array.isArray(value) && value.length === 0) ? [] : `.${member} = ${expressionOf(type, value)}`;
  });
  return braced(parts);
}

/** The statements expect `device`, the macro `CHECK`, and the module under test in `code` and `code_size`. */
export class Transcript implements Maker<Variable> {
  readonly statements: string[] = [];
  private count = 0;

  constructor(private readonly tested: Uint32Array) {}

  create(name: ObjectName, members: Members): Variable {
    const given = name === 'ShaderModule' ? this.codeOf(members.pCode as Uint32Array) : members;
    return this.call(name, `vkCreate${name}(device`, `${name}CreateInfo`, given);
  }

  createPipeline(kind: PipelineKind, info: Members): Variable {
    if (kind !== 'RayTracing')
      return this.call(
        'Pipeline',
        `vkCreate${kind}Pipelines(device, VK_NULL_HANDLE, 1`,
        `${kind}PipelineCreateInfo`,
        info,
      );
    const name = 'vkCreateRayTracingPipelinesKHR';
    this.statements.push(`PFN_${name} ${name} = (PFN_${name})vkGetDeviceProcAddr(device, "${name}");`);
    return this.call(
      'Pipeline',
      `${name}(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1`,
      'RayTracingPipelineCreateInfoKHR',
      info,
    );
  }

  private call(type: string, opening: string, infoType: StructureName, members: Members): Variable {
    const name = `${type.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()}_${++this.count}`;
    this.statements.push(
      `Vk${infoType} ${name}_info = ${initialiserOf(infoType, members)};`,
      `Vk${type} ${name};`,
      `CHECK(${opening}, &${name}_info, NULL, &${name}));`,
    );
    return new Variable(`Vk${type}`, name);
  }

  private codeOf(words: Uint32Array): Members {
    if (words === this.tested)
      return { codeSize: new Variable('size_t', 'code_size'), pCode: new Variable('', 'code') };
    const name = `companion_${++this.count}`;
    const numbers = Array.from(words, (word) => (word > 0xffff ? `0x${word.toString(16)}` : `${word}`));
    this.statements.push(`static const uint32_t ${name}[] = ${braced(filled(numbers, ','))};`);
    return { codeSize: words.byteLength, pCode: new Variable('', name) };
  }
}
