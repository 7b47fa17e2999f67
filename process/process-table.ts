// What Linux's /proc says about processes. Elsewhere there is nothing to read, and each answer is "unknown".
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return undefined;
  }
}

/** The fields after the program's name, which may itself hold spaces. */
function statFields(pid: number | string): string[] | undefined {
  const text = readProc(`${pid}/stat`);
  return text?.slice(text.lastIndexOf(')') + 2).split(' ');
}

export function residentBytes(pid: number | string): number {
  return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(readProc(`${pid}/status`) ?? '')?.[1] ?? 0);
}

export function membersOfGroup(group: number): string[] {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && Number(statFields(pid)?.[2]) === group);
}

export function childrenOf(pid: number | string): string[] {
  return readProc(`${pid}/task/${pid}/children`)?.match(/\d+/g) ?? [];
}

/** The CPU time that a process's descendants have used, both those that ended and those still running. */
export function descendantCpuMs(pid: number | string = process.pid): number {
  const sum = (fields: readonly string[] = []): number => fields.reduce((all, ticks) => all + TICK_MS * +ticks, 0);

  const ended = sum(statFields(pid)?.slice(13, 15));
  return childrenOf(pid).reduce(
    (all, child) => all + sum(statFields(child)?.slice(11, 13)) + descendantCpuMs(child),
    ended,
  );
}
