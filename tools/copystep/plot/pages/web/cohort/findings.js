// Tells what each sample has at a place, from what cohort_data.py packed. shown/answers.py has the same rules.

function addedUp(steps) {
  const totals = new Float64Array(steps);
  for (let at = 1; at < totals.length; at++) totals[at] += totals[at - 1];
  return totals;
}

// Sorted stretches that were not measured.
class Gaps {
  constructor(steps) {
    this.edges = addedUp(steps);
    this.before = addedUp(steps.map((step, index) => step * (index % 2)));
  }

  basesUpTo(x) {
    const passed = countUpTo(this.edges, x);
    return passed && this.before[passed - 1] + (passed % 2) * (x - this.edges[passed - 1]);
  }
}

class Findings {
  constructor(content) {
    Object.assign(this, content, { unjudged: new Map(content.unjudged) });
    const gaps = content.gaps.map((steps) => new Gaps(steps));
    for (const [row, sample] of this.samples.entries()) {
      const { gap, width, leftDoubt, rightDoubt, saying, isCall } = sample.stretches;
      let right = 0;
      sample.row = row;
      sample.gaps = sample.gaps.map((index) => gaps[index]);
      sample.stretches = gap.map((step, at) => {
        const left = right + step, [rank, text] = this.sayings[saying[at]];
        right = left + width[at];
        return { left, right, rank, text, sureLeft: left + leftDoubt[at], sureRight: right - rightDoubt[at], isCall: isCall[at] };
      });
    }
    this.normal = this.kinds.length - 1;
  }

  isChange = ({ rank }) => rank < this.changes;

  measured({ gaps }, left, right) {
    return gaps.reduce((bases, own) => bases - own.basesUpTo(right) + own.basesUpTo(left), right - left);
  }

  // For each sample: its `kind` of answer, a `text`, `remarks`, and the `change` that leads, if any.
  at(place) {
    const exons = new Map();
    for (const [words, rows] of (place.kind === "gene" && this.unjudged.get(place.name)) || []) {
      for (const row of addedUp(rows)) exons.set(row, words);
    }
    return this.samples.map((sample) => ({ sample, remarks: [], ...this.answer(sample, place, exons.get(sample.row)) }));
  }

  answer(sample, { left, right }, exons) {
    if (sample.failed) return { kind: "failed", text: "Failed quality control" };
    const hits = sample.stretches.filter((own) => own.left < right && own.right > left).map((own) => {
      const from = Math.max(own.left, left), to = Math.min(own.right, right);
      const isSure = Math.min(own.sureRight, right) > Math.max(own.sureLeft, left) || 2 * (to - from) > Math.min(own.right - own.left, right - left);
      return { ...own, isSure, isHeld: 2 * (to - from) > own.right - own.left, bases: this.measured(sample, from, to) };
    }).sort((a, b) => a.rank - b.rank || b.bases - a.bases);
    const basesOf = (some) => some.reduce((sum, { bases }) => sum + bases, 0);
    const changes = hits.filter(this.isChange), sure = changes.filter(({ isSure }) => isSure);
    const normal = hits.filter(({ rank }) => rank === this.normal), doubts = hits.filter((hit) => !this.isChange(hit) && hit.rank < this.normal);
    const measured = sample.gaps.length ? this.measured(sample, left, right) : Math.min(basesOf(hits), right - left);
    const remarks = exons ? [`not judged: ${exons}`] : [];
    const change = sure.find(({ isHeld }) => measured || isHeld);
    if (change) {
      const shares = [...Map.groupBy(sure, ({ rank }) => rank)].map(([rank, alike]) => [this.kinds[rank], measured ? basesOf(alike) / measured : 1]);
      const { kind } = this.kinds[change.rank], [, share] = shares.find(([own]) => own.kind === kind);
      if (share < 0.95) remarks.push(`share of the place: ${shares.map(([{ name }, share]) => `${name} ${percent(share)}`).join(", ")}`);
      return { kind, text: change.text, change, share, isPart: share < this.mostOfPlace, remarks };
    }
    if (!measured && sure.length) return { kind: "unclear", text: `${sure[0].text} around it, but not measured itself`, change: sure[0] };
    if (!measured) return { kind: "unmeasured", text: "Not measured" };
    if (changes.length) return { kind: "unclear", text: `${changes[0].text}, which may not reach it`, change: changes[0], remarks };
    if (exons === "all targets") return { kind: "unclear", text: "None of its targets could be judged" };
    if (2 * basesOf(doubts) >= measured) return { kind: "unclear", text: doubts[0].text, remarks };
    if (2 * basesOf(normal) < measured) return { kind: "unclear", text: "Copies not determined", remarks };
    remarks.push(...new Set(doubts.map(({ text }) => `in part of it: ${text}`)));
    if (sample.onTargets) remarks.push("on its targets only");
    else if (2 * measured < right - left) remarks.push(`only ${percent(measured / (right - left))} of it was measured`);
    else if (right - left < sample.limit) remarks.push(`a change under ${lengthText(sample.limit)} may be missed`);
    return { kind: exons ? "partly" : "normal", text: normal[0].text, remarks };
  }
}

function percent(share) {
  return share < 0.01 ? "under 1%" : `${Math.round(100 * share)}%`;
}
