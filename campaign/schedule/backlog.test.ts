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
