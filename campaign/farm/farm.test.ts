import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findTool } from '../../process/tools.ts';
import {
  findingsIn,
  inBackground,
  PLANTED_CAMPAIGN,
  PLANTED_TARGET,
  plantedFolder,
  startSpvmorph,
  summaryIn,
  until,
} from '../../test-support/campaigns.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';
import { startFarm } from './farm-runner.ts';
import { workForFarm } from './farm-worker.ts';
import { currentBuild } from './notices.ts';

const SMALL = ['--only', 'add_global_undef', '--length', '1', '--shrink-calls', '2', '--reduce-calls', '0'];
const PLAN = { targets: [{ name: 'absent', type: 'cmd' }] };
const TASK = { type: 'control', target: 'absent', number: 0 };
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

async function listen(server = createServer()) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, port: server.address().port };
}

async function freePort() {
  const { server, port } = await listen();
  await once(server.close(), 'close');
  return port;
}

async function startServer(...flags) {
  const port = await freePort();
  const program = findTool('valkey-server') ?? requireTool('redis-server');
  const server = inBackground(scratchFolder(), [
    program,
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    ...flags,
  ]);
  await until(() => server.output().includes('Ready to accept'));
  const admin = new Redis(port, '127.0.0.1');
  onTestFinished(() => admin.disconnect());
  // The least that the manual asks for, which leaves out INFO.
  await admin.acl('SETUSER', 'farm', 'on', '>sesame', '~spvmorph:*', '+@all', '-@dangerous');
  return { admin, port, url: `redis://farm:sesame@127.0.0.1:${port}` };
}

async function startNode() {
  const busPort = await freePort();
  return { ...(await startServer('--cluster-enabled', 'yes', '--cluster-port', `${busPort}`)), busPort };
}

const isClusterUp = ({ admin }) => eventually(async () => expect(await admin.cluster('INFO')).toContain('state:ok'));

const startCampaign = (folder, url, ...flags) =>
  startSpvmorph(folder, [...PLANTED_CAMPAIGN, ...SMALL, '--out', 'out', '--redis', url, ...flags]);
const startWorker = (folder, url) =>
  startSpvmorph(folder, ['worker', '--redis', url, '--target', PLANTED_TARGET, '--jobs', '1']);
const said = (program, text) => until(() => program.output().includes(text));

/** A campaign's end and an idle worker in this process. Each answers the error that stopped it. */
function startBothEnds(url) {
  const [leaving, heard] = [new AbortController(), []];
  const say = (line) => heard.push(line);
  const runner = startFarm(url, PLAN, 'night', say);
  const worker = workForFarm({ address: url, targets: [], jobs: 1, signal: leaving.signal, say });
  const ends = [runner.then((started) => started.run(TASK)), worker].map((end) => end.catch((error) => error));
  onTestFinished(async () => {
    leaving.abort();
    await Promise.all([ends[1], runner.then((started) => started.close()).catch(() => {})]);
  });
  return { ends, hasMet: () => until(() => heard.some((line) => line.startsWith('not joining'))) };
}

async function expectToStop(ends, cause) {
  for (const error of await Promise.all(ends)) {
    expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
    expect(error.message).not.toContain('sesame');
  }
}

const FAULTS = {
  'a full server': [(admin) => admin.config('SET', 'maxmemory', '1'), /OOM.*raise its maxmemory/],
  'a user who may not run scripts': [(admin) => admin.acl('SETUSER', 'farm', '-@scripting'), /NOPERM.*user needs/],
  'a user who may not write': [(admin) => admin.acl('SETUSER', 'farm', '-set'), /permissions.*user needs/],
  'a user who is gone': [(admin) => admin.acl('DELUSER', 'farm'), /WRONGPASS/],
};

test.each(Object.keys(FAULTS))('%s stops both ends, in mid-run and at the start', async (name) => {
  const [strike, cause] = FAULTS[name];
  const { admin, url } = await startServer();
  const { ends, hasMet } = startBothEnds(url);
  await hasMet();
  await strike(admin);
  await expectToStop(ends, cause);
  await expectToStop(startBothEnds(url).ends, cause);
});

test('a server that evicts the plan stops the campaign', async () => {
  const { admin, url } = await startServer();
  const runner = await startFarm(url, PLAN, 'night', () => {});
  const evicting = setInterval(() => admin.flushall().catch(() => {}), 50);
  onTestFinished(() => runner.close().finally(() => clearInterval(evicting)));
  await expect(runner.run(TASK)).rejects.toThrow(/keeps evicting/);
});

test("a cluster's other node names the one to use, and that one works, with no secret sent to it", async () => {
  const [holder, other] = await Promise.all([startNode(), startNode()]);
  await holder.admin.cluster('ADDSLOTSRANGE', 0, 16383);
  await holder.admin.cluster('MEET', '127.0.0.1', other.port, other.busPort);
  await Promise.all([holder, other].map(isClusterUp));
  await expectToStop(startBothEnds(other.url).ends, `127.0.0.1:${holder.port}; another node`);

  const monitor = inBackground('.', [
    findTool('valkey-cli') ?? requireTool('redis-cli'),
    '-p',
    `${holder.port}`,
    'MONITOR',
  ]);
  await said(monitor, 'OK');
  const [home, machine] = ['home', 'machine'].map((side) => {
    const folder = plantedFolder([['OpUndef', 'echo "error: denied $LICENCE $3" >&2; exit 1']]);
    const target = {
      name: 'cc',
      target: `${PLANTED_TARGET} --token=hush-${side}-token`,
      env: { LICENCE: `hush-${side}-licence` },
    };
    writeFileSync(join(folder, 'farm.json'), JSON.stringify({ targets: [target] }));
    return folder;
  });
  const flags = ['--config', 'farm.json', '--redis', holder.url];
  startSpvmorph(machine, ['worker', ...flags, '--jobs', '1']);
  const campaign = startSpvmorph(home, [
    'campaign',
    ...flags,
    ...SMALL,
    '--corpus',
    'seeds',
    '--runs',
    '1',
    '--out',
    'out',
  ]);
  expect(await campaign.ended, campaign.output()).toBe(1);
  expect(findingsIn(join(home, 'out'))).toHaveLength(1);
  const traffic = monitor.output();
  expect(traffic).toContain('error: denied');
  // A finding's files travel in base 64.
  const files = traffic.match(/[A-Za-z\d+/]{40,}/g).map((text) => Buffer.from(text, 'base64').toString());
  expect(files.join()).toContain('error: denied');
  expect([traffic, ...files].join().match(/.{0,80}hush-.{0,40}/)?.[0]).toBeUndefined();
});

test('a farm follows a failover, leaves only keys that expire when killed, and exits 2 on a full server', async () => {
  const [first, second] = await Promise.all([startServer(), startServer()]);
  // It stands for a name that leads to the primary. Connections that are open stay where they are.
  let primary = first;
  const { server, port } = await listen(
    createServer((near) => {
      const far = connect(primary.port, '127.0.0.1');
      near.on('error', () => far.destroy()).pipe(far);
      far.on('error', () => near.destroy()).pipe(near);
    }),
  );
  onTestFinished(() => void server.close());
  const [folder, url] = [plantedFolder([]), `redis://127.0.0.1:${port}`];
  const [campaign, worker] = [startCampaign(folder, url), startWorker(folder, url)];
  const hasFinishedJobs = ({ admin }) =>
    eventually(async () => {
      const [events] = await admin.keys('*:events');
      expect((await admin.xrange(events, '-', '+')).flat(2)).toContain('completed');
    });
  await hasFinishedJobs(first);
  primary = second;
  await first.admin.replicaof('127.0.0.1', await freePort());
  await hasFinishedJobs(second);
  await eventually(() => expect(campaign.output()).toMatch(/READONLY[\s\S]*is back/));

  campaign.child.kill('SIGKILL');
  await eventually(async () => {
    const keys = await second.admin.keys('*');
    expect(keys.some((key) => key.includes(':search-'))).toBe(true);
    const terms = await Promise.all(keys.map((key) => second.admin.ttl(key)));
    expect(keys.filter((_, at) => terms[at] === -1)).toEqual([]);
  });

  await second.admin.config('SET', 'maxmemory', '1');
  for (const program of [worker, startCampaign(folder, url)])
    expect([await program.ended, program.output()]).toEqual([2, expect.stringContaining('the server is full')]);
});

test("one machine's broken compiler is its own affair, and every machine's is the campaign's", async () => {
  const { url } = await startServer();
  const machines = [0, 1].map(() => plantedFolder([['Op', 'touch called; test -e broken && exit 127']]));
  const [shaky, sound] = machines;
  const [one, two] = machines.map((folder) => startWorker(folder, url));
  const home = plantedFolder([]);
  const campaign = startCampaign(home, url);
  await until(() => machines.every((folder) => existsSync(join(folder, 'called'))));
  writeFileSync(join(shaky, 'broken'), '');
  await said(one, 'out of order on this machine');
  for (let calls = 0; calls < 12; calls++) {
    rmSync(join(sound, 'called'));
    await until(() => existsSync(join(sound, 'called')));
  }
  expect(campaign.output()).not.toContain('out of order');

  writeFileSync(join(sound, 'broken'), '');
  await Promise.all([said(two, 'out of order on this machine'), said(campaign, 'is out of order')]);
  rmSync(join(shaky, 'broken'));
  await said(one, 'in order again');
});

test('a campaign that no worker joins says so, and ends with its time', async () => {
  const { url } = await startServer();
  const [timed, counted] = [plantedFolder([]), plantedFolder([])];
  const [brief, patient] = [startCampaign(timed, url, '--time', '1s'), startCampaign(counted, url, '--runs', '5')];
  expect(await brief.ended).toBe(2);
  expect(summaryIn(join(timed, 'out')).runs).toBe(0);
  expect(brief.output()).toContain('no worker');
  await said(patient, 'no worker is at work');
});

test('a farm takes no task while it has no worker, so none is waited for', async () => {
  const runner = await startFarm((await startServer()).url, PLAN, 'night', () => {});
  onTestFinished(() => runner.close());
  expect(runner.slots).toBe(0);
});

test('builds differ if any part does', () => {
  const folder = scratchFolder();
  const parts = ['campaign-worker.child.cjs', 'main.cjs', 'vulkan.child.js'];
  const builds = [...parts, ...parts].map((name, at) => {
    writeFileSync(join(folder, name), `${at}`);
    return currentBuild(folder);
  });
  expect(new Set(builds).size).toBe(6);
});
