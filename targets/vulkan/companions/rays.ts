// The ray generation shader that goes with a hit, miss, intersection or callable shader under test.
import { BuiltIn, Capability, Decoration, MemoryAccess, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { JobShader } from '../job.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import type { PipelineStage } from '../stages.ts';
import { Companion } from './companion.ts';

const EVERY_INSTANCE = 0xff;

/**
 * It calls the shader under test, as a driver may compile only what is called. It is not to be run: the scene and the
 * place for its result are at made-up addresses, which need no descriptors.
 */
export function rayCompanion(tested: EntryShader): JobShader<PipelineStage> {
  const companion = new Companion('ray-generation', tested, 4);
  companion.requireCapability(Capability.RayTracingKHR);
  companion.requireCapability(Capability.PhysicalStorageBufferAddresses);
  companion.requireExtension('SPV_KHR_ray_tracing');
  companion.requireExtension('SPV_KHR_physical_storage_buffer');
  return companion.finish([], () => {
    const [float, zero] = [companion.numberType('f32'), companion.constant(0)];
    const storage = tested.stage === 'callable' ? StorageClass.CallableDataKHR : StorageClass.RayPayloadKHR;
    const payload = tested.payload && companion.mirror(tested.payload, storage);
    const variable = payload?.variable ?? companion.listedVariable(storage, float);
    companion.decorate(variable, Decoration.Location, 0);
    companion.readBuiltIn(BuiltIn.LaunchIdKHR, 'u32', 3);
    if (payload) companion.write(payload);
    if (tested.stage === 'callable') companion.emit(Op.ExecuteCallableKHR, 0, zero, variable);
    else {
      const sceneType = companion.type(Op.TypeAccelerationStructureKHR);
      const scene = companion.emit(Op.ConvertUToAccelerationStructureKHR, sceneType, companion.nextValue('u32', 2));
      const ray = [3, 1, 3, 1].map((count) => companion.nextValue('f32', count));
      const mask = companion.constant(EVERY_INSTANCE);
      companion.emit(Op.TraceRayKHR, 0, scene, zero, mask, zero, zero, zero, ...ray, variable);
    }
    if (payload) companion.read(payload);
    const pointer = companion.type(Op.TypePointer, StorageClass.PhysicalStorageBuffer, float);
    const result = companion.emit(Op.Bitcast, pointer, companion.nextValue('u32', 2));
    companion.emit(Op.Store, 0, result, companion.signal, MemoryAccess.Aligned, 4);
  });
}
