// Replays merges that bpe_core trained with base="chars" and split="words".

// This is bpe_core's pattern "words". JavaScript's own \s means other characters than it does there.
const CHUNK = / ?\P{White_Space}+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}/gu;
// These are the words of Python's str.split, which also takes four control characters for spaces.
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

// One text, taken through all the merges at once. A merge's rank is its place in the list of merges, counted from 0.
// `made` lists the token that each merge makes, and `lefts` lists the left half of that token.
class Replay {
  constructor({ made, lefts }, text) {
    // A lone surrogate is only half of a character, so it becomes U+FFFD.
    const chunks = (text.replace(/\p{Cs}/gu, "\ufffd").match(CHUNK) ?? []).map(chunk => [...chunk]);
    this.letters = chunks.flat();
    this.words = text.match(WORD)?.length ?? 0;
    // joinedBy[i] is the number of the merge that glues letter i to the letter before it.
    this.joinedBy = this.letters.map(() => Infinity);
    // Each step is a number of merges at which the text may get shorter, and the number of tokens that it leaves.
    this.steps = [{ n: 0, count: this.letters.length }];

    // No two merges make the same token, so a token tells which merge makes it.
    const ranks = new Map();
    for (let rank = 0; rank < made.length; rank++) ranks.set(made[rank], rank);
    // For each merge, `waiting` lists the left halves of the pairs that it may glue.
    const waiting = Array(made.length);
    const offer = (left, right) => {
      const rank = left && right ? ranks.get(left.text + right.text) : undefined;
      if (rank !== undefined) (waiting[rank] ??= []).push(left);
    };

    // Each token is linked to its neighbours in the same chunk.
    let start = 0;
    for (const chunk of chunks) {
      let before = null;
      for (const letter of chunk) {
        const token = { text: letter, start: start++, before, after: null };
        if (before) before.after = token;
        offer(before, token);
        before = token;
      }
    }

    // forEach skips the merges for which nothing waits.
    let count = this.letters.length;
    waiting.forEach((tokens, rank) => {
      for (const token of tokens.sort((a, b) => a.start - b.start)) {
        const next = token.after;
        // One half of this pair may have been glued to something else since it was offered.
        if (token.text !== lefts[rank] || !next || token.text + next.text !== made[rank]) continue;
        this.joinedBy[next.start] = rank + 1;
        token.text = made[rank];
        next.text = "";
        token.after = next.after;
        if (token.after) token.after.before = token;
        offer(token.before, token);
        offer(token, token.after);
        count--;
      }
      this.steps.push({ n: rank + 1, count });
    });
  }

  // Returns the number of tokens after `n` merges.
  count(n) {
    return this.steps.findLast(step => step.n <= n).count;
  }

  // Yields each token after `n` merges, with its place, from letter `from` up to letter `to`.
  *tokens(n, from = 0, to = this.letters.length) {
    for (let start = from, end = from + 1; end <= to; end++) {
      if (end < to && this.joinedBy[end] <= n) continue;
      yield { text: this.letters.slice(start, end).join(""), start, end };
      start = end;
    }
  }
}
