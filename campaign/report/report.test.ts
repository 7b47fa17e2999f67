import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../test-support/cli.ts';
import { scriptedCampaign } from '../../test-support/scripted-campaign.ts';
import { requireTool } from '../../test-support/spirv-tools.ts';

const MARKUP = '</pre><script>document.title = "run"</script><img src="x.png"> ]]> & | `x`';
/** Set to a folder to look at the pages. */
const { REPORT_SCREENSHOTS } = process.env;

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: requireTool('chromium') });
});
afterAll(() => browser?.close());

async function open(out: string, name: string) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1200, height: 900 } });
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  const url = pathToFileURL(join(out, 'report.html')).href;
  await page.goto(url);
  expect(requests).toEqual([url]);
  for (const width of [400, 1200]) {
    await page.setViewportSize({ width, height: 900 });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
    if (REPORT_SCREENSHOTS) await page.screenshot({ path: join(REPORT_SCREENSHOTS, `${name}-${width}.png`) });
  }
  const junit = await page.evaluate(
    (text) => {
      const xml = new DOMParser().parseFromString(text, 'text/xml');
      const count = (selector: string) => xml.querySelectorAll(selector).length;
      return {
        errors: count('parsererror'),
        cases: count('testcase'),
        failures: count('failure'),
        skipped: count('skipped'),
      };
    },
    readFileSync(join(out, 'junit.xml'), 'utf8'),
  );
  return { page, junit };
}

test('with no findings', async () => {
  const out = scratchFolder();
  await scriptedCampaign(out, 1200, { symptom: () => undefined });
  const { page, junit } = await open(out, 'none');
  expect(await page.innerText('h1')).toBe('No new bugs');
  expect(await page.innerText('#targets tbody')).toMatch(/^spirv-opt\s+1,200\s+0/);
  expect(await page.innerText('#transformations')).toMatch(/add_dead_block\s+800\s+1,600/);
  expect(await page.locator('svg').count()).toBe(2);
  expect(await page.content()).not.toMatch(/NaN|Infinity|undefined/);
  expect(junit).toEqual({ errors: 0, cases: 1, failures: 0, skipped: 0 });
});

test("with dozens, the new ones come first and a compiler's words stay text", async () => {
  const out = scratchFolder();
  const picture = PNG.sync.write(new PNG({ width: 8, height: 8 }));
  await scriptedCampaign(
    out,
    80,
    {
      symptom: (index) => ({ kind: 'crash', signature: `bug ${index % 50} ${MARKUP}`, generic: false }),
      files: () => ({
        'target.log': `${MARKUP}\u0000\u001b[31m${'x'.repeat(300)}`,
        'variant.diff': `+${MARKUP}`,
        'actual.png': picture,
      }),
    },
    { known: [{ pattern: '^bug \\d ', note: MARKUP, link: 'javascript:void 0' }] },
  );
  const { page, junit } = await open(out, 'dozens');
  expect(await page.title()).toBe('spvmorph: 40 new bugs, 10 known');
  expect(await page.locator('section').first().locator('.finding').count()).toBe(40);
  expect(await page.locator('script, img[src="x.png"], a[href^="javascript"]').count()).toBe(0);
  const card = page.locator('.finding').first();
  await card.locator('summary').click();
  expect(await card.innerText()).toContain(`+${MARKUP}`);
  expect(await card.locator('.command').innerText()).toMatch(/^cd findings\/\S+ && spirv-opt --ccp variant.spv/);
  expect(await card.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(8);
  const xml = readFileSync(join(out, 'junit.xml'), 'utf8');
  // Jenkins' schema has no `skipped` on the root, and none of its attributes on a skipped case.
  expect(xml).not.toMatch(/<testsuites [^>]*skipped|<skipped \w/);
  expect(xml.match(/<test\w+ [^>]* time="\d+\.\d{3}"/g)).toHaveLength(52);
  expect(junit).toEqual({ errors: 0, cases: 50, failures: 40, skipped: 10 });
  const markdown = readFileSync(join(out, 'summary.md'), 'utf8');
  expect(markdown).toContain(`${MARKUP.replace('|', '\\|')} \`\` |`);
  expect(markdown.split('\n').length).toBeLessThan(35);
});

test('500 findings are filtered by target, kind and status', async () => {
  const out = scratchFolder();
  const symptom = (index) =>
    ({ kind: index % 5 ? 'crash' : 'error', signature: `bug ${index}`, generic: false }) as const;
  await scriptedCampaign(out, 500, { symptom }, { known: [{ pattern: '^bug 1?\\d$' }] });
  const { page } = await open(out, 'filtered');
  const shownAfter = async (facet: string, value: string) => {
    await page.getByRole('group', { name: facet }).getByLabel(value).check();
    return page.locator('.finding:visible').count();
  };
  expect(await shownAfter('Target', 'spirv-opt')).toBe(500);
  expect(await shownAfter('Kind', 'error')).toBe(100);
  expect(await shownAfter('Status', 'known')).toBe(4);
  expect(await shownAfter('Kind', 'all')).toBe(20);
});
