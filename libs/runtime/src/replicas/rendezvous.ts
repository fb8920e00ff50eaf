/**
 * The member that a shard belongs to. When one member comes or goes, only its own share moves. Replicas of different
 * releases run side by side during an upgrade and must agree, so this function can never change.
 */
export function rendezvous(shard: string, members: readonly string[]): string | undefined {
  let winner: { member: string; score: number } | undefined;
  for (const member of members) {
    const score = hash(`${member}\n${shard}`);
    if (!winner || score > winner.score || (score === winner.score && member < winner.member))
      winner = { member, score };
  }
  return winner?.member;
}

/** FNV-1a, then MurmurHash3's finaliser, since names often differ only in their last character. */
export function hash(text: string): number {
  let h = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) h = Math.imul(h ^ text.charCodeAt(index), 0x01000193);
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}
