export function isSurelyBadHlsl(log: string): boolean { return true; }
export function isTrustedHlsl(source: string): boolean { return true; }
