// The contigs laid end to end, as in shown/axis.py. One that was not analysed has no width.

class Axis {
  constructor(contigs) {
    Object.assign(this, contigs, { left: [], right: [], length: 0 });
    for (const [contig, start] of this.start.entries()) {
      this.left.push(this.length);
      this.right.push((this.length += this.end[contig] - start));
    }
  }

  contigAt(x) {
    return countUpTo(this.left, clamp(x, 0, this.length - 1)) - 1;
  }

  position(contig, base) {
    return clamp(base, this.start[contig], this.end[contig]) - this.start[contig] + this.left[contig];
  }

  base(contig, x) {
    return Math.round(x - this.left[contig] + this.start[contig]);
  }

  // Columns of contig, start and end, with `left` and `right` added.
  place(track) {
    const positions = (side) => track[side].map((base, row) => this.position(track.contig[row], base));
    return track && { ...track, left: positions("start"), right: positions("end") };
  }

  // A span as Places.find takes it, counted from 1.
  locus(from, to, number = String) {
    const first = this.contigAt(from + 0.5), last = this.contigAt(to - 0.5);
    const other = first === last ? "" : `${this.chrom[last]}:`;
    return `${this.chrom[first]}:${number(this.base(first, from) + 1)}-${other}${number(this.base(last, to))}`;
  }

  describe(from, to) {
    const first = this.contigAt(from + 0.5), last = this.contigAt(to - 0.5);
    return first === last ? this.locus(from, to, commas) : `Chromosomes ${this.common[first]} to ${this.common[last]}`;
  }

  // Pairs of a position and its label: the names of contigs or, within one, round positions.
  ticks(from, to, pixels) {
    const first = this.contigAt(from + 0.5), last = this.contigAt(to - 0.5), perPixel = (to - from) / pixels, ticks = [];
    let taken = -Infinity;
    const add = (x, label) => {
      const half = (label.length * 3.4 + 1.5) * perPixel;
      if (x - half < taken) return;
      ticks.push([x, label]);
      taken = x + half;
    };
    const least = Math.min(110, pixels / 4) * perPixel, power = 10 ** Math.floor(Math.log10(least));
    const step = Math.max([1, 2, 5, 10].find((size) => size * power >= least) * power, 1);
    for (let contig = first; contig <= last; contig++) {
      const left = Math.max(this.left[contig], from), right = Math.min(this.right[contig], to);
      if (first < last) {
        if (right - left > 4 * perPixel) add((left + right) / 2, this.common[contig]);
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

// The rows that overlap a span, of a track that is sorted by `left`.
function rowsIn(track, from, to) {
  if (!track) return [];
  const overlaps = (row) => Math.min(track.right[row], to) > Math.max(track.left[row], from);
  return range(0, countUpTo(track.left, to)).filter(overlaps);
}
