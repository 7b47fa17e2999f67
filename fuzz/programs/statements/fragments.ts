// What only fragment shaders can do: derivatives and interpolation.
import { exact } from '../../../interpreter/floats/reals.ts';
import { Capability, Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import { F32, rowOf } from '../module/types.ts';
import { core } from '../operations/operation.ts';
import { opaque } from '../values/value.ts';
import { load } from './objects.ts';
import { isReachedByAll, type Statement } from './statement.ts';

const DERIVATIVES = [Op.DPdx, Op.DPdy, Op.Fwidth];
const CONTROLLED_DERIVATIVES = [Op.DPdxFine, Op.DPdyFine, Op.FwidthFine, Op.DPdxCoarse, Op.DPdyCoarse, Op.FwidthCoarse];

/** Of a value that is linear across the quad, so that either row or column gives the same. */
function derivative(gen: Generation): void {
  const { choose, writer, body, policy, inputs, results } = gen;
  const opcode = choose.oneOf(
    policy.allows('DerivativeControl') ? [...DERIVATIVES, ...CONTROLLED_DERIVATIVES] : DERIVATIVES,
  );
  if (!policy.allows(core(opcode).name)) return;
  if (!DERIVATIVES.includes(opcode)) writer.require(Capability.DerivativeControl);
  const [base, dx, dy] = [0, 1, 2].map(() => choose.between(-20, 20) / 4);
  const place = inputs.place(F32, true, (set, row) => [exact(base + (set + 1) * ((row & 1) * dx + (row >> 1) * dy))]);
  results.observe(gen.keep(opaque(F32, body.emit(opcode, F32, [load(gen, place).id]))));
}

function interpolation({ choose, writer, body, policy, stage, results }: Generation): void {
  const opcode = choose.oneOf([Glsl.InterpolateAtCentroid, Glsl.InterpolateAtSample, Glsl.InterpolateAtOffset]);
  if (!policy.allows('InterpolationFunction', Glsl[opcode]) || !stage.canSupply(F32, false)) return;
  writer.require(Capability.InterpolationFunction);
  const [base, dx, dy] = [0, 1, 2].map(() => choose.between(-20, 20) / 4);
  const operands = [writer.glsl, opcode, stage.supply(F32, (set) => [exact(base + set)], { dx: [dx], dy: [dy] })];
  // Every device can interpolate at eighths of a pixel.
  const offset = [0, 1].map(() => exact(choose.between(-3, 3) / 8));
  if (opcode === Glsl.InterpolateAtOffset) operands.push(writer.constant(rowOf(F32, 2), offset));
  if (opcode === Glsl.InterpolateAtSample) operands.push(writer.natural(0));
  results.observe(opaque(F32, body.emit(Op.ExtInst, F32, operands)));
}

const suits = (gen: Generation): boolean => gen.policy.stage === 'fragment' && isReachedByAll(gen);

export const FRAGMENT_STATEMENTS: readonly Statement[] = [
  { family: 'invocations', weight: 0.1, suits, write: derivative },
  { family: 'invocations', weight: 0.05, suits, write: interpolation },
];
