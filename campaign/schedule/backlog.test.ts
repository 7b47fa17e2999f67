import { expect, test } from 'vitest';
import { Backlog } from './backlog.ts';

test('a rare sort of hit does not wait behind many of a sort that has been looked into', () => {
  const samples = Array.from({ length: 40 }, (_, run) => ({ run, marks: [run === 30 ? 'rare' : 'common'] }));
  const bucket = { target: 'cc', signature: 'wrong result', mixed: true, attributed: 1, fruitless: 25, samples };
  const backlog = new Backlog();
  backlog.add(...samples.map((sample) => ({ bucket, sample })));
  const order = [];
  while (backlog.countOf('unexplained') > 0) {
    const [, waiting] = backlog.peek(() => true);
    backlog.take(waiting);
    order.push(waiting.sample.run);
  }
  expect(order).toEqual([0, 30, 1, 2, 3, 4]);
  expect(backlog.dispensable).toHaveLength(34);
});

test("asking what is next, as the coordinator does after every run, does not work out each hit's marks anew", () => {
  let reads = 0;
  const sample = {
    run: 0,
    get marks() {
      reads++;
      return ['common'];
    },
  };
  const backlog = new Backlog();
  backlog.add({ bucket: { mixed: true, attributed: 1, samples: [sample] }, sample });
  const before = reads;
  expect([backlog.countOf('unexplained'), backlog.peek(() => true)[1].sample.run]).toEqual([1, 0]);
  expect(reads).toBe(before);
});
