// Turns the samples' stretches into pixels: three lines for each, of which the middle one also has narrow changes.

const NOT_MEASURED = "#d5d9de";

function pixelOf(colour) {
  const bytes = Uint8Array.fromHex(`${colour.slice(1)}ff`);
  return new Uint32Array(bytes.buffer)[0];
}

// Gives the image, and for each column how many samples have most of it gained, and lost.
function paint(findings, samples, from, to, width) {
  const image = new ImageData(width, 3 * samples.length), pixels = new Uint32Array(image.data.buffer), size = (to - from) / width;
  const colours = findings.kinds.map(({ colour }) => pixelOf(colour)), grey = pixelOf(NOT_MEASURED);
  const counts = { gain: new Uint32Array(width), loss: new Uint32Array(width) };
  const sides = new Map(findings.kinds.map(({ kind }, rank) => [colours[rank], /gain|ampl/.test(kind) ? counts.gain : /loss|del/.test(kind) && counts.loss]));
  const gapsByColumn = new Map(), column = (x) => clamp(Math.round((x - from) / size), 0, width);
  const missing = (gaps) => {
    if (!gapsByColumn.has(gaps)) gapsByColumn.set(gaps, new Float64Array(width + 1).map((_, x) => gaps.basesUpTo(from + x * size)));
    return gapsByColumn.get(gaps);
  };
  pixels.fill(grey);
  for (const [index, sample] of samples.entries()) {
    const [line, middle, last] = [0, 1, 2].map((at) => pixels.subarray((3 * index + at) * width, (3 * index + at + 1) * width));
    const shown = sample.stretches.filter(({ left, right }) => left < to && right > from).sort((a, b) => b.rank - a.rank);
    const isMarked = ({ rank }) => findings.kinds[rank].kind !== "unclear" && rank < findings.normal;
    const fill = ({ left, right, rank }) => line.fill(colours[rank], column(left), column(right));
    // Stretches are widened to whole columns, or many short ones would leave a measured column grey.
    for (const { left, right, rank } of shown) {
      if (rank === findings.normal) line.fill(colours[rank], Math.max(Math.floor((left - from) / size), 0), Math.ceil((right - from) / size));
    }
    shown.filter((own) => !isMarked(own)).forEach(fill);
    const sums = sample.gaps.filter(({ edges }) => edges.length).map(missing);
    for (let x = 0; x < width && sums.length; x++) {
      let bases = size;
      for (const sum of sums) bases -= sum[x + 1] - sum[x];
      if (bases < size * 1e-6) line[x] = grey;
    }
    const marked = shown.filter(isMarked);
    marked.filter(({ left, right }) => right - left >= size).forEach(fill);
    middle.set(line);
    last.set(line);
    for (const { left, right, rank } of marked) {
      const first = Math.min(column(left), width - 2);
      if (right - left < 2 * size) middle.fill(colours[rank], first, first + 2);
    }
    for (let x = 0, side; x < width; x++) {
      if (!x || line[x] !== line[x - 1]) side = sides.get(line[x]);
      if (side) side[x]++;
    }
  }
  return { image, counts };
}
