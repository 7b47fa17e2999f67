// Globals that the fixtures of several kinds share.

/** A shared integer, with constants for scopes and memory semantics. */
export const SYNCHRONISATION_GLOBALS = `
    %20 = OpTypePointer Workgroup %int
    %21 = OpVariable %20 Workgroup
    %22 = OpConstant %uint 2
    %23 = OpConstant %uint 264
    %24 = OpConstant %uint 258
    %25 = OpConstant %uint 0
    %26 = OpConstant %uint 1
    %27 = OpConstant %int 0`;

/** Vectors of two and three floats, a struct of both, and constants. */
export const COMPOSITE_GLOBALS = `
    %2 = OpTypeVector %float 2
    %3 = OpTypeVector %float 3
    %4 = OpConstant %float 4
    %5 = OpConstantComposite %2 %float_0 %float_1
    %6 = OpTypeStruct %3 %2
    %7 = OpConstantNull %6`;
