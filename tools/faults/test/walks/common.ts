import { isTerminating } from '@tessera/objects';

export const ofKind = (c, kind) => c.objects().filter((object) => object.kind === kind);
export const standing = (c, kind) => ofKind(c, kind).filter((object) => !isTerminating(object));
export const lingering = (c) =>
  c
    .objects()
    .filter(isTerminating)
    .map((object) => `${c.nameOf(object)} is still there`);
export const dataByName = (c, objects) =>
  Object.fromEntries(objects.map((object) => [c.nameOf(object), object.data]));
