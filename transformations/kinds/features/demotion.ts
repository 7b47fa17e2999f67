// What the kinds that bring in demotion share.
import type { Editor } from '../../../spirv/editor.ts';
import { Capability } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { readsHelperInvocation } from '../../shared/calls/stages.ts';

export function allowDemotion(edit: Editor): void {
  edit.requireCapability(Capability.DemoteToHelperInvocation);
  if (edit.module.minorVersion < 6) edit.requireExtension('SPV_EXT_demote_to_helper_invocation');
}

export function demotionHazard(module: Module): string | undefined {
  return readsHelperInvocation(module) ? 'helper-invocation-must-be-volatile' : undefined;
}
