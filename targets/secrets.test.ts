import { expect, test } from 'vitest';
import { describeTarget, parseTarget } from './spec.ts';

const SECRET = 'plum-Orchard77';

test.each([
  `cc --token=${SECRET} {in}`,
  `cc --api-key ${SECRET} {in}`,
  `cc {in} --password '${SECRET} and more'`,
  `cc -DLICENSE_KEY=${SECRET} {in}`,
  `env ACCESS_TOKEN=${SECRET} cc {in}`,
  `sh -c 'cc --auth "${SECRET}" "$1"' sh {in}`,
  `curl -H 'Authorization: Bearer ${SECRET}' -T {in} https://example.org`,
  `curl -H 'X-Api-Key: ${SECRET}' -T {in} https://example.org`,
  `curl -u me:${SECRET} -T {in} https://example.org`,
  `curl -T {in} https://me:${SECRET}@example.org:8080/compile`,
  `curl -T {in} https://${SECRET}@example.org/compile`,
  `curl -T {in} 'https://example.org/compile?level=2&access_token=${SECRET}&x=1'`,
  `cc ghp_${SECRET} {in}`,
])('the credential in `%s` is in neither the name nor the description', (command) => {
  const description = describeTarget(parseTarget(`cmd:${command}`));
  expect(JSON.stringify(description)).not.toContain(SECRET);
  expect(description.name).toContain('{in}');
});

test.each([
  'cc -O2 --target-env=vulkan1.1 --keep-names --author=someone {in} -o {out}',
  'curl -T {in} https://example.org:8080/compile',
  `sh -c 'cc --token="$TOKEN" "$1"' sh {in}`,
  'cc --auth {in} --passes=inline,unroll',
])('`%s` stays as it is', (command) => {
  expect(parseTarget(`cmd:${command}`).name).toBe(`cmd:${command}`);
});

test('a broken command is refused without its credential', () => {
  expect(() => parseTarget(`cmd:cc --token=${SECRET} "{in}`)).toThrow(/^cmd:cc --token=\*\*\* "\{in\}: /);
});
