// `npm test`: installs the tools that the tests use, then runs vitest. Arguments after `--` go to vitest.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { CAMPAIGN_TOOLS, freshenLavapipe, freshenValidator, installTools, TEST_TOOLS } from './install-tools.ts';

// Nearly every test needs SPIRV-Tools. Another tool that is missing fails only the tests that use it.
if (!installTools(TEST_TOOLS) && !CAMPAIGN_TOOLS.every((tool) => tool.isPresent())) process.exit(2);
freshenValidator();
freshenLavapipe();
const env = { ...process.env, PATH: `${process.env.PATH}${delimiter}${packagePath('.tools', 'bin')}` };
const vitest = [packagePath('node_modules', 'vitest', 'vitest.mjs'), 'run', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, vitest, { stdio: 'inherit', env }).status ?? 1;
