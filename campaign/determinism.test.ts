// However a campaign is run, it gives the same findings and counts.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { randomFor } from '../fuzz/random.ts';
import { findTool } from '../process/tools.ts';
import {
  findingsIn,
  inBackground,
  PLANTED_CAMPAIGN,
  PLANTED_TARGET,
  plantedFolder,
  savedRuns,
  startSpvmorph,
  summaryIn,
  TEN_BUG_FLAGS,
  TEN_BUGS,
  until,
  writeCompiler,
} from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

/** The last of the ten bugs is first hit by run 41. */
const RUNS = 60;
const folder = mkdtempSync(join(tmpdir(), 'spvmorph-test-'));
const words = (out: string, ...flags: string[]) => [
  ...PLANTED_CAMPAIGN,
  ...TEN_BUG_FLAGS,
  '--runs',
  `${RUNS}`,
  '--reduce-calls',
  '0',
  '--no-guidance',
  '--out',
  out,
  ...flags,
];

function resultOf(name: string) {
  const { runs, discarded, targets, transformations } = summaryIn(join(folder, name));
  const findings = findingsIn(join(folder, name)).map(({ id, signature, hits, run, folder: path }) => {
    return { id, signature, hits, run, variant: readFileSync(join(path, 'variant.spv'), 'base64') };
  });
  return { runs, discarded, targets, findings, transformations: new Set(transformations) };
}

beforeAll(() => {
  plantedFolder(TEN_BUGS, folder);
  spvmorph(folder, words('one-job', '--jobs', '1'));
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('ten planted bugs give ten findings', () => {
  const { runs, discarded, findings } = resultOf('one-job');
  expect([runs, discarded]).toEqual([RUNS, 0]);
  expect(findings.map(({ signature }) => signature).sort()).toEqual([
    'AddressSanitizer: heap-use-after-free in Layout::of',
    'Assertion rank < _ failed in fold',
    'Assertion rank < _ failed in lower',
    'LLVM ERROR: Cannot select: undef',
    'SIGSEGV',
    '_: error: copy of _ is never defined',
    'cut short: _ bytes are not a whole number of words',
    'error: no register for _ in function _',
    'fatal: block _ has no dominator (node at _)',
    'internal error: edge _ -> _ is critical',
  ]);
});

test('two jobs', () => {
  spvmorph(folder, words('two-jobs', '--jobs', '2'));
  expect(resultOf('two-jobs')).toEqual(resultOf('one-job'));
});

test('three merged shards', () => {
  for (const shard of [1, 2, 3]) spvmorph(folder, words(`shard-${shard}`, '--shard', `${shard}/3`, '--jobs', '1'));
  expect(spvmorph(folder, ['report', 'shard-3', 'shard-1', 'shard-2', '--out', 'merged']).status).toBe(0);
  expect(resultOf('merged')).toEqual(resultOf('one-job'));
  expect(spvmorph(folder, ['report', 'shard-1', 'one-job', '--out', 'twice']).stderr).toContain('counted twice');
});

test('killed with kill -9 at 20 random moments', async () => {
  const random = randomFor(1);
  const out = join(folder, 'killed');
  const files = (path: string) => readdirSync(path).filter((name) => !name.endsWith('.tmp'));
  for (let kills = 0; kills < 20; kills++) {
    const before = savedRuns(out);
    const { child, ended, output } = startSpvmorph(folder, words('killed', '--jobs', '1'));
    // Every fourth kill comes after some progress, so that they are spread over the campaign.
    await until(
      () => child.exitCode !== null || (kills % 4 === 3 ? savedRuns(out) > before : output().includes('seed')),
    );
    await sleep(random.nextInt(0, 500));
    child.kill('SIGKILL');
    await ended;
    expect(output()).not.toContain('spvmorph:');
    for (const { id, folder: path } of findingsIn(out))
      expect(files(path)).toEqual(files(join(folder, 'one-job', 'findings', id)));
  }
  expect(savedRuns(out)).toBeGreaterThan(0);
  spvmorph(folder, words('killed', '--jobs', '1'));
  expect(resultOf('killed')).toEqual(resultOf('one-job'));
}, 300_000);

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const PASSWORD = 'open/s@same';

/** It keeps nothing on disk, so a restart loses the whole queue. */
async function startServer(...flags: string[]) {
  const settings = ['--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
  const server = inBackground(folder, [
    findTool('valkey-server') ?? requireTool('redis-server'),
    ...settings,
    ...flags,
  ]);
  await until(() => server.output().includes('Ready to accept'));
  return server;
}

test('three workers on Valkey, with one killed and the server restarted', async () => {
  const port = await freePort();
  const server = await startServer('--port', `${port}`);
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const out = join(folder, 'farm');
  // Workers share no folder with the campaign.
  const machine = scratchFolder();
  writeCompiler(machine, TEN_BUGS);
  const startWorker = () =>
    startSpvmorph(machine, ['worker', '--redis', url, '--target', PLANTED_TARGET, '--jobs', '1']);
  const campaign = startSpvmorph(folder, words('farm', '--redis', url));
  const stranger = startSpvmorph(machine, ['worker', '--redis', url, '--target', 'cmd:true {in}']);
  await until(() => stranger.output().includes('is not configured on this machine'));
  expect(savedRuns(out)).toBe(0);

  const doomed = startWorker();
  await until(() => savedRuns(out) > 0);
  server.child.kill('SIGKILL');
  await until(() => campaign.output().includes('lost redis://'));
  await startServer('--port', `${port}`);
  await until(() => campaign.output().includes('is back'));
  const before = savedRuns(out);
  await until(() => savedRuns(out) > before);
  doomed.child.kill('SIGKILL');
  const workers = [startWorker(), startWorker()];

  expect(await campaign.ended).toBe(1);
  expect(resultOf('farm')).toEqual(resultOf('one-job'));
  for (const { child } of workers) child.kill('SIGTERM');
  expect(await Promise.all(workers.map(({ ended }) => ended))).toEqual([0, 0]);
  const stored = ['summary.json', 'report.html', 'state/campaign.json'].map((name) =>
    readFileSync(join(out, name), 'utf8'),
  );
  expect([...stored, ...[campaign, stranger, doomed, ...workers].map(({ output }) => output())].join()).not.toMatch(
    /s(@|%40)same/,
  );
}, 300_000);

test('TLS, and a wrong password', async () => {
  const port = await freePort();
  const certificate = [
    '-subj',
    '/CN=test',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
    '-keyout',
    'key.pem',
    '-out',
    'cert.pem',
  ];
  execFileSync(requireTool('openssl'), ['req', '-x509', '-nodes', '-newkey', 'rsa:2048', ...certificate], {
    cwd: folder,
    stdio: 'ignore',
  });
  const tls = ['--tls-cert-file', 'cert.pem', '--tls-key-file', 'key.pem', '--tls-auth-clients', 'no'];
  await startServer('--port', '0', '--tls-port', `${port}`, ...tls);
  const url = (password: string, query = '?ca=cert.pem') =>
    `rediss://:${encodeURIComponent(password)}@127.0.0.1:${port}${query}`;
  const worker = (address: string) => ['worker', '--redis', address, '--target', PLANTED_TARGET, '--jobs', '1'];

  const refused = spvmorph(folder, worker(url('guesswork')));
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('cannot connect: WRONGPASS')]);
  expect(refused.stderr).not.toContain('guesswork');
  expect(spvmorph(folder, worker(url(PASSWORD, ''))).stderr).toMatch(/cannot connect: self.signed certificate/);

  startSpvmorph(folder, worker(url(PASSWORD)));
  await startSpvmorph(folder, words('tls', '--redis', url(PASSWORD), '--runs', '2')).ended;
  expect(summaryIn(join(folder, 'tls')).runs).toBe(2);
});
