// What execution modes and decorations ask of float instructions.
import { decorationsOf } from '../../spirv/decorations.ts';
import { Decoration, ExecutionMode, FPFastMathMode } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id } from '../../spirv/instruction.ts';
import { flushingDoubt } from '../machine/scalars.ts';
import { DOUBLE, HALF, type Precision, RELAXED, SINGLE } from './terms.ts';

export interface FloatMode {
  readonly width: number;
  readonly precision: Precision;
  /** Whether the operation may be neither regrouped nor fused. */
  readonly isStrict: boolean;
  /** Whether NaN, infinity and the sign of zero must be kept. */
  readonly keepsSpecials: boolean;
  /** Whether any instruction of the entry point must keep them, so that it matters where they are lost. */
  readonly tracksSpecials: boolean;
  readonly subnormals: 'kept' | 'flushed' | undefined;
  readonly rounding: 'to-even' | 'to-zero' | undefined;
}

const LOSES_SPECIALS = FPFastMathMode.NotNaN | FPFastMathMode.NotInf | FPFastMathMode.NSZ | FPFastMathMode.Fast;
const REARRANGES =
  FPFastMathMode.AllowRecip |
  FPFastMathMode.Fast |
  FPFastMathMode.AllowContract |
  FPFastMathMode.AllowReassoc |
  FPFastMathMode.AllowTransform;
/** By the operand of the FPRoundingMode decoration. */
const ROUNDINGS = ['to-even', 'to-zero'] as const;

/** What Vulkan allows where a shader asks for nothing. */
export function defaultMode(width: number): FloatMode {
  const precision = width === 16 ? HALF : width === 32 ? SINGLE : DOUBLE;
  return {
    width,
    precision,
    isStrict: false,
    keepsSpecials: false,
    tracksSpecials: false,
    subnormals: undefined,
    rounding: undefined,
  };
}

function withFlags(mode: FloatMode, flags: number): FloatMode {
  return { ...mode, isStrict: !(flags & REARRANGES), keepsSpecials: !(flags & LOSES_SPECIALS) };
}

const CHANGES: Readonly<Partial<Record<ExecutionMode, Partial<FloatMode>>>> = {
  [ExecutionMode.SignedZeroInfNanPreserve]: { keepsSpecials: true },
  [ExecutionMode.DenormPreserve]: { subnormals: 'kept' },
  [ExecutionMode.DenormFlushToZero]: { subnormals: 'flushed' },
  [ExecutionMode.RoundingModeRTE]: { rounding: 'to-even' },
  [ExecutionMode.RoundingModeRTZ]: { rounding: 'to-zero' },
};

/** The float controls of one entry point. */
export class FloatControls {
  readonly tracksSpecials: boolean;
  private readonly modes = new Map([16, 32, 64].map((width) => [width, defaultMode(width)]));

  constructor(private readonly main: SpirvFunction) {
    const { module } = main;
    for (const { operands } of module.executionModes.toArray()) {
      const [target, mode, first, second] = operands;
      if (target !== main.id) continue;
      const change = CHANGES[mode as ExecutionMode];
      if (change) this.modes.set(first, { ...this.ofWidth(first), ...change });
      if (mode !== ExecutionMode.FPFastMathDefault) continue;
      const [width, flags] = [first, second].map((id) => module.definition(id)?.operands[0] ?? 0);
      this.modes.set(width, withFlags(this.ofWidth(width), flags));
    }
    this.tracksSpecials = [...this.modes.values()].some(({ keepsSpecials }) => keepsSpecials);
    for (const [width, mode] of this.modes) this.modes.set(width, { ...mode, tracksSpecials: this.tracksSpecials });
  }

  ofWidth(width: number): FloatMode {
    return this.modes.get(width) ?? defaultMode(width);
  }

  /** For the instruction with this result, where it works on floats of this width. */
  ofInstruction(id: Id, width: number): FloatMode {
    let mode = this.ofWidth(width);
    for (const { decoration, literals } of decorationsOf(this.main.module, id)) {
      if (decoration === Decoration.NoContraction) mode = { ...mode, isStrict: true };
      else if (decoration === Decoration.FPRoundingMode) mode = { ...mode, rounding: ROUNDINGS[literals[0]] };
      else if (decoration === Decoration.RelaxedPrecision && width === 32) mode = { ...mode, precision: RELAXED };
      else if (decoration === Decoration.FPFastMathMode) {
        const { isStrict, keepsSpecials } = withFlags(mode, literals[0]);
        // The loads and stores round it follow the entry point, so it cannot keep more than they do.
        mode = { ...mode, isStrict, keepsSpecials: keepsSpecials && mode.keepsSpecials };
      }
    }
    return mode;
  }

  /** The doubt of a constant, or of a float that is read from memory. */
  doubtOfInput(value: number, width: number): number {
    const doubt = flushingDoubt(value, width);
    return doubt !== 0 && this.ofWidth(width).subnormals === 'kept' ? 0 : doubt;
  }
}
