// A small shell outlives this process, however it ends, and clears up its children and its scratch folder.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '../files/system-error.ts';

/** In the environment of each guarded program, so that a descendant that left its process group is still found. */
const MARK = `SPVMORPH_${randomUUID().replaceAll('-', '')}`;

const SCRIPT = `
sweep() {
  for file in $(grep -lsaF -e "$1" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -s KILL "\${pid%/*}"; done
}
groups=' '
while read -r verb word; do
  case $verb in
    add) groups="$groups$word " ;;
    drop) groups="\${groups%% $word *} \${groups#* $word }" ;;
    sweep) sweep "$1=$word." ;;
    folder) folder=$word ;;
  esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
sweep "$1="
[ -z "$folder" ] || rm -rf -- "$folder"`;

let channel: Socket | undefined;
let scratch: string | undefined;
let marks = 0;

function tell(line: string): void {
  if (process.platform === 'win32') return;
  if (!channel) {
    const shell = spawn('/bin/sh', ['-c', SCRIPT, 'spvmorph-guardian', MARK], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    // Without a guardian, programs are still ended by whoever runs them.
    shell.on('error', () => {}).unref();
    channel = (shell.stdin as Socket).on('error', () => {}).unref();
  }
  channel.write(`${line}\n`);
}

/** Ends one program with all its descendants, at the latest when this process ends. */
export class ProcessGuard {
  private readonly mark = ++marks;
  private group: number | undefined;
  /** To be added to the program's environment. */
  readonly env: Readonly<Record<string, string>> = { [MARK]: `${this.mark}.` };

  constructor() {
    if (!channel) tell('start');
  }

  /** The program must have been spawned `detached`, which makes it the leader of a process group. */
  watch(pid: number): void {
    this.group = pid;
    tell(`add ${pid}`);
  }

  killGroup(): void {
    if (this.group === undefined) return;
    try {
      process.kill(process.platform === 'win32' ? this.group : -this.group, 'SIGKILL');
    } catch {
      // Nothing is left of it.
    }
    tell(`drop ${this.group}`);
    this.group = undefined;
  }

  /** Also ends descendants that left the group. That takes a search, so it is for programs that misbehaved. */
  killStrays(): void {
    tell(`sweep ${this.mark}`);
  }
}

/** Lends `use` an empty temporary folder, which goes away afterwards or when this process is killed. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = newScratchFolder();
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** It goes away when this process ends, if nobody has removed it before. */
export function newScratchFolder(): string {
  try {
    if (scratch === undefined) {
      const root = mkdtempSync(join(tmpdir(), 'spvmorph-'));
      tell(`folder ${root}`);
      process.once('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
      scratch = root;
    }
    return mkdtempSync(join(scratch, 'run-'));
  } catch (error) {
    throw fileError(tmpdir(), 'create a temporary folder', error);
  }
}
