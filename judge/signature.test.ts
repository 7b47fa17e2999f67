import { expect, test } from 'vitest';
import { messageSignature, normalise, topFrames } from './signature.ts';

test.each([
  ["ID '12[%sum]' has not been defined", "ID '907[%907]' has not been defined", 'ID _ has not been defined'],
  ['no slot for %12 at 0x7ffe12ab', 'no slot for %light_dir at 0xdeadbeef', 'no slot for _ at _'],
  ['/tmp/a1/b.spv: bad offset -4', 'C:\\x\\v.spv: bad offset 1.5e+10', '_: bad offset _'],
  ["ERROR: output.frag:12: '_45' : undeclared", "ERROR: output.comp:3: 'x' : undeclared", 'ERROR: _ : undeclared'],
  ["ERROR: output.geom:12: '_45' : undeclared", "ERROR: output.rchit:3: 'x' : undeclared", 'ERROR: _ : undeclared'],
  ['cannot inline function alpha', 'cannot inline function "b"', 'cannot inline function _'],
  ['cannot lower blend(vf4;f1; here', 'cannot lower tmp_12 here', 'cannot lower _ here'],
  ['cycle through 1, 2, 3', 'cycle through 7', 'cycle through _'],
  ["can't fold, won't fold: 3", "can't fold, won't fold: 44", "can't fold, won't fold: _"],
])('%s', (one, other, signature) => {
  expect([normalise(one), normalise(other)]).toEqual([signature, signature]);
});

test("the module's names go, but not where they are words of the sentence", () => {
  const names = new Set(['value', 'lightDir']);
  expect(normalise('variable value has bad value lightDir', names)).toBe('variable _ has bad value _');
  expect(normalise('function returns no value: value', names)).toBe('function returns no value: _');
});

test('opcodes stay', () => {
  expect(normalise('cannot lower OpPhi')).not.toBe(normalise('cannot lower OpSelect'));
});

test.each([
  [
    "spirv-cross: ./spirv_glsl.cpp:15043: void spirv_cross::CompilerGLSL::branch(spirv_cross::BlockID): Assertion `block.merge == SPIRBlock::MergeLoop' failed.\nAborted (core dumped)",
    'Assertion block.merge == SPIRBlock::MergeLoop failed in spirv_cross::CompilerGLSL::branch',
  ],
  ['Assertion failed: (id != 0), function Fold, file fold.cpp, line 12.', 'Assertion id != _ failed in Fold'],
  [
    `==41==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 at pc 0x55
READ of size 4 at 0x602 thread T0
    #0 0x55 in __asan_memcpy (/bin/cc+0x12)
    #1 0x56 in opt::Map<int, Node*>::at(int) const /src/map.h:12:3
    #2 0x57 in (anonymous namespace)::fold(Node*) /src/fold.cpp:99
freed by thread T0 here:
    #0 0x58 in drop(Node*) /src/drop.cpp:1`,
    'AddressSanitizer: heap-use-after-free in Map::at < fold',
  ],
  [
    "/src/fold.cpp:12:9: runtime error: shift exponent 40 is too large for 32-bit type 'int'",
    'runtime error: shift exponent _ is too large for _-bit type _ in fold.cpp',
  ],
  [
    "terminate called after throwing an instance of 'std::out_of_range'\n  what():  unordered_map::at",
    'uncaught std::out_of_range: unordered_map::at',
  ],
  [
    'LLVM ERROR: Cannot select: 0x55d: v8f16 = fpow 0x55e, 0x55f\nIn function: fs_variant',
    'LLVM ERROR: Cannot select: fpow',
  ],
  [
    'SPIR-V parsing FAILED:\n    In file ../src/vtn_cfg.c:623\n    Invalid back or cross-edge in the CFG\n    812 bytes into the SPIR-V binary',
    'SPIR-V parsing FAILED: Invalid back or cross-edge in the CFG',
  ],
  [
    'NIR validation failed after nir_opt_if in ../src/lvp_pipeline.c:265\n1 errors:\nshader: MESA_SHADER_FRAGMENT\nerror: src->ssa != NULL (../src/nir_validate.c:210)',
    'NIR validation failed after nir_opt_if: src->ssa != NULL (_)',
  ],
  [
    "thread 'main' panicked at src/front/spv.rs:10:5:\nindex out of bounds: the len is 3",
    'panic: index out of bounds: the len is _',
  ],
  ['warning: failed to cache\n\u001b[31merror\u001b[0m: line 7: bad phi\n2 errors', 'error: line _: bad phi'],
])('%#: a report is boiled down', (log, signature) => {
  expect(messageSignature(log)).toBe(signature);
});

test('a backtrace gives its innermost own functions', () => {
  const trace = `#0  __pthread_kill_implementation (threadid=...) at ./nptl/pthread_kill.c:44
#1  0x00007ff in raise () from /lib/libc.so.6
#2  0x00007ff in ?? () from /lib/libc.so.6
#3  0x0000555 in spvtools::opt::Loop::GetLatch(unsigned int) const () from /lib/libopt.so
#4  0x0000556 in peel (loop=...) at peel.c:12`;
  expect(topFrames(trace)).toBe('Loop::GetLatch < peel');
  expect(topFrames('#0  0x555 in ?? ()\n#1  0x7ff in __libc_start_main ()')).toBeUndefined();
});

test('a stack overflow has one signature, wherever the stack ran out', () => {
  const trace = (first: number) =>
    Array.from({ length: 40 }, (_, at) => `#${at}  0x55 in ${['walk', 'visit'][(first + at) % 2]} ()`).join('\n');
  expect([topFrames(trace(0)), topFrames(trace(1))]).toEqual(['recursion of visit', 'recursion of visit']);
});

test('a huge line costs no time', () => {
  expect(messageSignature(`error: ${"'a/1 %".repeat(1e5)}`)?.length).toBeLessThanOrEqual(200);
});

test("frames that were inlined from the library's headers do not name a crash", () => {
  const trace = `    #0 0x55 in get /usr/bin/../include/c++/12/bits/unique_ptr.h:462:21
    #1 0x55 in operator-> /usr/bin/../include/c++/12/bits/unique_ptr.h:455:9
    #2 0x55 in opt::Block::id() const /src/block.h:92:39
    #3 0x56 in opt::Fusion::Fits(opt::Loop*) /src/fusion.cpp:85:54`;
  expect(topFrames(trace)).toBe('Block::id < Fusion::Fits');
});
