import { Markup } from './markup.ts';

export const STYLE = new Markup(`
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --rule: #d8dee4; --paper: #fff; --panel: #f6f8fa;
  --bad: #c21f2e; --good: #17753a; --warn: #8a5a00; --accent: #0b62d0; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --dim: #9aa4af; --rule: #343b44; --paper: #0f1318;
  --panel: #181d24; --bad: #ff8179; --good: #56d364; --warn: #e3b341; --accent: #6cb2ff; } }
* { box-sizing: border-box; }
body { max-width: 1120px; margin: 0 auto; padding: 28px 20px 60px; color: var(--ink); background: var(--paper);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 32px; line-height: 1.25; }
h2 { margin: 36px 0 10px; font-size: 19px; }
h3 { margin: 14px 0 4px; font-size: 13px; color: var(--dim); }
p { margin: 4px 0 10px; }
a { color: var(--accent); }
nav { display: flex; flex-wrap: wrap; gap: 0 18px; }
code, pre { font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: 0; padding: 10px 12px; max-height: 420px; overflow: auto; background: var(--panel); border-radius: 6px; }
pre.command { white-space: pre-wrap; user-select: all; }
.bad, .removed { color: var(--bad); }
.good, .added { color: var(--good); }
.dim, .hunk { color: var(--dim); }
.warning { padding: 8px 12px; border-left: 4px solid var(--warn); background: var(--panel); }
.finding { border: 1px solid var(--rule); border-radius: 6px; margin-bottom: 6px; }
.finding > summary { display: grid; grid-template-columns: 14px 108px 1fr auto; gap: 0 8px; align-items: baseline;
  padding: 8px 12px; cursor: pointer; }
.finding > summary::before { content: '▸'; color: var(--dim); }
.finding[open] > summary::before { content: '▾'; }
.finding > summary small { grid-column: 3 / 5; color: var(--dim); }
.finding > div { padding: 0 14px 14px; border-top: 1px solid var(--rule); }
.filters { margin-top: 24px; }
.filters fieldset { display: flex; flex-wrap: wrap; gap: 0 16px; min-width: 0; margin: 0; padding: 2px 0; border: 0; }
.filters legend { float: left; width: 4em; padding: 0; color: var(--dim); }
.kind { font-size: 13px; font-weight: 600; }
.count { white-space: nowrap; font-variant-numeric: tabular-nums; }
.charts, .pictures { display: flex; flex-wrap: wrap; gap: 16px 28px; }
figure { margin: 0; }
figcaption { font-size: 13px; color: var(--dim); }
.charts figure { flex: 1 1 340px; }
.pictures img { width: 160px; image-rendering: pixelated; border: 1px solid var(--rule); }
svg text { font-size: 11px; fill: var(--dim); }
.grid { stroke: var(--rule); }
.line { fill: none; stroke: var(--accent); stroke-width: 2; }
.area { fill: var(--accent); opacity: .12; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 5px 10px; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th { color: var(--dim); font-weight: 600; white-space: nowrap; }
td { min-width: 8em; }
th.count, td.count { text-align: right; min-width: 0; }
@media (max-width: 640px) { .finding > summary { grid-template-columns: 14px 1fr auto; }
  .finding > summary code, .finding > summary small { grid-column: 2 / 4; order: 1; } }
`);
