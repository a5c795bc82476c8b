// What is in view: positions on the axis, and bins averaged into points that never cross a cut.

const bareName = (contig) => contig.replace(/^chr(?=.)/i, "");

function rowsIn(track, from, to) {
  if (!track) return [];
  return range(0, countUpTo(track.left, to)).filter((row) => track.right[row] > from);
}

class Axis {
  constructor(contigs) {
    Object.assign(this, contigs, { length: contigs.right.at(-1) });
  }

  contigAt(x) {
    return clamp(countUpTo(this.left, x) - 1, 0, this.left.length - 1);
  }

  base(x, contig) {
    return Math.round(x - this.left[contig] + this.start[contig]);
  }

  describe(from, to) {
    const first = this.contigAt(from + 0.5), last = this.contigAt(to - 0.5);
    if (first === last) return `${this.chrom[first]}:${commas(this.base(from, first) + 1)}-${commas(this.base(to, first))}`;
    return `Chromosomes ${bareName(this.chrom[first])} to ${bareName(this.chrom[last])}`;
  }

  // The span of a contig, a 1-based region or a single position; null if there is no such contig.
  find(text) {
    const index = (name) => this.chrom.findIndex((own) => bareName(own).toLowerCase() === bareName(name).toLowerCase());
    let contig = index(text);
    if (contig >= 0) return [this.left[contig], this.right[contig]];
    const match = text.replaceAll(",", "").match(/^(.+):\s*(\d+)(?:\s*[-–]\s*(\d+))?$/);
    contig = match ? index(match[1]) : -1;
    if (contig < 0) return null;
    const bases = match[3] ? [match[2] - 1, Number(match[3])] : [match[2] - 5e4, Number(match[2]) + 5e4];
    return bases.map((base) => clamp(base - this.start[contig] + this.left[contig], this.left[contig], this.right[contig]));
  }

  // Names of contigs or, within one, round positions.
  ticks(from, to, pixels) {
    const first = this.contigAt(from + 0.5), last = this.contigAt(to - 0.5), ticks = new Map();
    const perPixel = (to - from) / pixels;
    let taken = -Infinity;
    const add = (x, label) => {
      const half = (label.length * 3.6 + 1) * perPixel;
      if (x - half < taken) return;
      ticks.set(x, label);
      taken = x + half;
    };
    const power = 10 ** Math.floor(Math.log10(130 * perPixel));
    const step = Math.max([1, 2, 5, 10].find((size) => size * power >= 130 * perPixel) * power, 1);
    for (let contig = first; contig <= last; contig++) {
      const left = Math.max(this.left[contig], from), right = Math.min(this.right[contig], to);
      if (first < last) {
        if (right - left > 4 * perPixel) add((left + right) / 2, bareName(this.chrom[contig]));
        continue;
      }
      const shift = this.left[contig] - this.start[contig];
      for (let base = Math.ceil((left - shift) / step) * step; base + shift <= right; base += step) {
        add(base + shift, step >= 1e5 ? `${base / 1e6} Mb` : commas(base));
      }
    }
    return ticks;
  }
}

// The browser's counterpart of bins_per_point and average in thinning.py, which also chose the cuts.
function pointsIn(bins, from, to, most, { pointSd, fewestPoints }) {
  const { right, width, weights, totals, variances, cuts } = bins;
  const first = countUpTo(right, from), after = Math.min(countUpTo(right, to) + 1, bins.count);
  const count = after - first, calm = count / (pointSd ** 2 * (weights[after] - weights[first])) || 1;
  const size = Math.max(Math.ceil(count / most), Math.min(Math.round(calm), Math.floor(count / fewestPoints)), 1);
  const points = { x: [], ratio: [], count: [], spread: [], size };
  for (let cut = countUpTo(cuts, first) - 1; count && cuts[cut] < after; cut++) {
    const start = cuts[cut], length = (cuts[cut + 1] ?? bins.count) - start;
    const parts = Math.max(Math.round(length / size), 1);
    const edge = (part) => start + Math.floor((part * length) / parts);
    for (let part = Math.max(Math.floor(((first - start) * parts) / length), 0); part < parts && edge(part) < after; part++) {
      const a = edge(part), b = edge(part + 1), middle = (a + b - 1) >> 1, weight = weights[b] - weights[a];
      const x = right[middle] - width[middle] / 2;
      if (x < from || x > to) continue;
      points.x.push(x);
      points.count.push(b - a);
      points.ratio.push((totals[b] - totals[a]) / weight);
      if (variances) points.spread.push(Math.sqrt(variances[b] - variances[a]) / weight);
    }
  }
  points.size = Math.min(size, points.count.reduce((a, b) => Math.max(a, b), 1));
  return points;
}
