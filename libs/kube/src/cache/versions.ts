/** Whether resourceVersion `a` is `b` or later. They are decimal numbers that grow within one kind. */
export function reaches(a: string, b: string): boolean {
  return a.length === b.length ? a >= b : a.length > b.length;
}
