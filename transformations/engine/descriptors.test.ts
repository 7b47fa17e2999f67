import { expect, test } from 'vitest';
import { Op } from '../../spirv/enums.generated.ts';
import { at, contextOf, useAt } from '../../test-support/fixture.ts';
import { sketch } from '../../test-support/sketch.ts';
import { locate, locateUse, placedDefinition } from './descriptors.ts';

const { module } = contextOf(sketch(['%5 = OpUndef %array9_int', '%11 = OpCompositeExtract %int %5 5']));

test('a literal that equals an id is no use of it', () => {
  const slots = [0, 1].map((index) => locateUse(module, useAt(5, at(11, Op.CompositeExtract), index))?.slot);
  expect(slots).toEqual([0, undefined]);
});

test('a label does not stand in the body of its block', () => expect(placedDefinition(module, 10)).toBeUndefined());

test('a base outside the blocks leads nowhere', () =>
  expect(locate(module, at(module.typeOf(11), Op.TypeInt))).toBeUndefined());
