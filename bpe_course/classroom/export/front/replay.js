// Replays merges that bpe_core trained with base="chars" and split="words".

// This is bpe_core's pattern "words". JavaScript's own \s means other characters than it does there.
const CHUNK = / ?\P{White_Space}+|\p{White_Space}+(?!\P{White_Space})|\p{White_Space}/gu;
// These are the words of Python's str.split, which also takes four control characters for spaces.
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

// One text, taken through all the merges at once. `merges` lists [left, right] in the order learned.
class Replay {
  constructor(merges, text) {
    // A lone surrogate is only half of a character, so it becomes U+FFFD.
    const chunks = (text.replace(/\p{Cs}/gu, "\ufffd").match(CHUNK) ?? []).map(chunk => [...chunk]);
    this.letters = chunks.flat();
    this.words = text.match(WORD)?.length ?? 0;
    // joinedBy[i] is the number of the merge that glues letter i to the letter before it.
    this.joinedBy = this.letters.map(() => Infinity);
    // counts[n] is the number of tokens after n merges.
    this.counts = [this.letters.length];

    // No two merges make the same token, so a token tells which merge makes it.
    const rankOf = new Map(merges.map(([left, right], rank) => [left + right, rank]));
    // For each merge, `waiting` lists the pairs that it may glue.
    const waiting = [];
    const offer = (left, right) => {
      const rank = left && right ? rankOf.get(left.text + right.text) : undefined;
      if (rank !== undefined && merges[rank][0] === left.text) (waiting[rank] ??= []).push(left);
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

    merges.forEach(([left, right], rank) => {
      let count = this.counts[rank];
      for (const token of waiting[rank]?.sort((a, b) => a.start - b.start) ?? []) {
        const next = token.after;
        // One half of this pair may have been glued to something else since it was offered.
        if (token.text !== left || next?.text !== right) continue;
        this.joinedBy[next.start] = rank + 1;
        token.text += right;
        next.text = "";
        token.after = next.after;
        if (token.after) token.after.before = token;
        offer(token.before, token);
        offer(token, token.after);
        count--;
      }
      this.counts.push(count);
    });
  }

  // Yields each token after `n` merges, and the place of its first letter, from letter `from` up to letter `to`.
  *tokens(n, from = 0, to = this.letters.length) {
    for (let start = from, end = from + 1; end <= to; end++) {
      if (end < to && this.joinedBy[end] <= n) continue;
      yield { text: this.letters.slice(start, end).join(""), start, end };
      start = end;
    }
  }
}
