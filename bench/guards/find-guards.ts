// Finds the guards by working back from each refusal and hazard, through constants and named functions.
import { dirname, resolve } from 'node:path';
import { argumentsOf, type Node, nodesIn, type Site, type Source, siteOf } from './sources.ts';

/** An expression that leads to a refusal or a hazard when its truth is `firesOn`. */
export interface Guard extends Site {
  readonly firesOn: boolean;
  /** What it gives then, once it is deleted. */
  readonly standIn: unknown;
}

type Outcome = (node: Node) => boolean;

const SEARCHES = ['some', 'every', 'find', 'trial'];
const PASSES_ON = /^if \((?:typeof (\w+) === 'string'|(refusal|obstacle|hazard|unfit))\)\s+return \1\2;$/;
const NEVER_CONDITIONS = ['Literal', 'ObjectExpression', 'ArrayExpression', 'NewExpression'];

const isFunction = (node: Node) => /Function(Declaration|Expression)$/.test(node.type);
const isNothing = (node: Node) => node.type === 'Identifier' && node.name === 'undefined';
const isReason = (node: Node) => node.type === 'Literal' && /^[a-z]\w*(-[\w.]+)+$/.test(String(node.value));
const hazardsIn = (node: Node) => argumentsOf(node, 'accept').slice(1);

function isObjection(node: Node): boolean {
  if (node.type === 'ConditionalExpression') return isObjection(node.consequent) && isObjection(node.alternate);
  return isReason(node) || argumentsOf(node, 'refuse').length > 0 || hazardsIn(node).some(isObjection);
}

function returnedBy(statement: Node | undefined): Node | undefined {
  if (statement?.type === 'BlockStatement') return returnedBy(statement.body.at(-1));
  return (statement?.type === 'ReturnStatement' && statement.argument) || undefined;
}

export function findGuards(sources: readonly Source[]): Guard[] {
  const guards = new Map<Node, Guard>();
  const followed = [new Set<Node>(), new Set<Node>()];

  /** The value of the nearest constant or function of that name, here or in the file that it is imported from. */
  function definitionOf(source: Source, name: string, before: number): [Source, Node] | undefined {
    let found: Node | undefined;
    for (const top of source.program.body) {
      if (top.type === 'ImportDeclaration' && top.specifiers.some(({ local }) => local.name === name)) {
        const origin = sources.find(({ path }) => path === resolve(dirname(source.path), top.source.value));
        return origin && definitionOf(origin, name, -1);
      }
      const holdsUse = top.start <= before && before < top.end;
      for (const node of nodesIn(top, (at) => holdsUse || !isFunction(at))) {
        if (node.type === 'FunctionDeclaration' && node.id?.name === name) found ??= node;
        const isNamed = node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.id.name === name;
        if (isNamed && node.init && (!holdsUse || node.end <= before)) found = node.init;
      }
    }
    return found && [source, found];
  }

  /** Adds the conditions under which the statement or `?:` gives a bad outcome. */
  function addBranches(source: Source, node: Node, isBad: Outcome): void {
    if (node.type === 'ConditionalExpression' && isBad(node.consequent) !== isBad(node.alternate))
      add(source, node.test, isBad(node.consequent));
    if (node.type === 'IfStatement') {
      const result = returnedBy(node.consequent);
      if (result && isBad(result)) add(source, node.test, true);
    }
    if (node.type === 'BlockStatement') {
      const [last, result] = [node.body.at(-2), returnedBy(node)];
      const early = last?.type === 'IfStatement' && returnedBy(last.consequent);
      if (early && result && isBad(result) && !isBad(early)) add(source, last.test, false);
    }
  }

  /** `counts` is false where deleting the whole expression would only repeat the deletion of a guard that uses it. */
  function add(source: Source, node: Node, firesOn: boolean, counts = true): void {
    const isBad: Outcome = (at) => (at.type === 'Literal' ? Boolean(at.value) === firesOn : isNothing(at) && !firesOn);
    if (NEVER_CONDITIONS.includes(node.type) || isNothing(node)) return;
    if (node.type === 'UnaryExpression' && node.operator === '!') add(source, node.argument, !firesOn, counts);
    else if (node.type === 'LogicalExpression' && (node.operator === '&&') !== firesOn) {
      for (const alternative of [node.left, node.right]) add(source, alternative, firesOn);
    } else if (node.type === 'ConditionalExpression') {
      addBranches(source, node, isBad);
      const branches = [node.consequent, node.alternate];
      for (const branch of branches) add(source, branch, firesOn, !branches.some(isBad));
    } else {
      if (counts) guards.set(node, { ...siteOf(source, node), firesOn, standIn: !firesOn || undefined });
      if (followed[Number(firesOn)].has(node)) return;
      followed[Number(firesOn)].add(node);
      follow(source, node, firesOn, isBad);
    }
  }

  function follow(source: Source, node: Node, firesOn: boolean, isBad: Outcome): void {
    const addPart = (part: Node) => add(source, part, firesOn, false);
    if (node.type === 'LogicalExpression') [node.left, node.right].forEach(addPart);
    else if (node.type === 'ChainExpression') addPart(node.expression);
    else if (node.type === 'BinaryExpression' && isNothing(node.right)) {
      if ((node.operator === '===') === firesOn) add(source, node.left, false, false);
    } else if (node.type === 'Identifier') {
      const definition = definitionOf(source, node.name, node.start);
      if (definition) add(...definition, firesOn, false);
    } else if (node.type === 'CallExpression') {
      const { callee } = node;
      if (callee.type !== 'MemberExpression') addPart(callee);
      else if (callee.property.type === 'Identifier' && SEARCHES.includes(callee.property.name))
        node.arguments.forEach(addPart);
    } else if (node.type === 'ArrowFunctionExpression' && node.expression) addPart(node.body);
    else if ((node.type === 'FunctionDeclaration' || node.type === 'ArrowFunctionExpression') && node.body) {
      const inner = [...nodesIn(node.body, (at) => !isFunction(at))];
      const results = inner.flatMap((at) => (at.type === 'ReturnStatement' && at.argument) || []);
      for (const at of inner) if (at.type !== 'ConditionalExpression') addBranches(source, at, isBad);
      const answersPlanOrNothing = !firesOn && node.returnType?.typeAnnotation.type !== 'TSBooleanKeyword';
      for (const result of results) add(source, result, firesOn, results.length > 1 && !answersPlanOrNothing);
    }
  }

  for (const source of sources) {
    for (const node of nodesIn(source.program)) {
      addBranches(source, node, isObjection);
      for (const hazard of hazardsIn(node)) add(source, hazard, true);
      // A reason that is passed on: `if (obstacle) return obstacle`, `if (typeof loop === 'string') return loop`.
      if (node.type === 'IfStatement' && PASSES_ON.test(source.text.slice(node.start, node.end)))
        add(source, node.test, true);
    }
  }
  return [...guards.values()].sort((a, b) => a.path.localeCompare(b.path) || a.start - b.start);
}

/** Each place where a reason is spelt out, as a guard whose deletion gives another reason. */
export function findReasons(source: Source): Guard[] {
  const reasons = [...nodesIn(source.program)].flatMap((node): Node[] => {
    if (node.type === 'CallExpression')
      return [...argumentsOf(node, 'refuse'), ...hazardsIn(node)].filter(
        (at) => at.type === 'Literal' && typeof at.value === 'string',
      );
    if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate].filter(isReason);
    if (node.type === 'LogicalExpression') return [node.right].filter(isReason);
    if (node.type === 'Property' && node.key.type === 'Identifier' && ['refusal', 'hazard'].includes(node.key.name))
      return [node.value].filter(isReason);
    return node.type === 'ReturnStatement' && node.argument ? [node.argument].filter(isReason) : [];
  });
  return reasons.map((node) => ({ ...siteOf(source, node), firesOn: true, standIn: 'another-reason' }));
}
