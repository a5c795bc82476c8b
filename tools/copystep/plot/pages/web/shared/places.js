// Turns what a reader types into a place, from the content that places.py packed.

const POSITION = String.raw`(\d[\d,]*(?:\.\d+)?)\s*(?:([kmg])b?|bp)?`;
const REGION = new RegExp(String.raw`^(.+?)\s*:\s*${POSITION}(?:\s*(?:[-–]|\.\.)\s*(?:(.+):)?${POSITION})?$`, "i");
const BAND = /^(.+?)([pq])(\d[\d.]*)?(?:\s*[-–]?\s*([pq]\d[\d.]*))?$/i;
const AROUND_POSITION = 50_000;
const bareName = (name) => name.toLowerCase().replace(/^chr(?:omosome)?\s*(?=.)/, "");

class Places {
  constructor({ contigs, lacking, elsewhere, genes, known, bands }) {
    const axis = new Axis(contigs);
    Object.assign(this, { axis, lacking, elsewhere, genes: axis.place(genes), known: axis.place(known), bands: axis.place(bands) });
  }

  // Gives { kind, name, contig, start, end, left, right }, with a `reason` if there is nothing to show there.
  // The kind is chromosome, region, arm, band, gene or known; the last two have their `rows` in that track.
  // Text that names no place has only a reason.
  find(typed) {
    const text = typed.trim();
    return this.chromosome(text) ?? this.named("gene", this.genes, text) ?? this.region(text) ?? this.band(text)
      ?? this.named("known", this.known, text) ?? this.geneElsewhere(text) ?? { reason: this.whyUnknown(text) };
  }

  contig(name) {
    const { chrom, common } = this.axis, bare = bareName(name);
    const indexes = [chrom.indexOf(name), ...[common, chrom].map((names) => names.findIndex((own) => bareName(own) === bare))];
    return indexes.find((index) => index >= 0);
  }

  // Calls `found` with the contig, or explains a chromosome of the build that the data lacks.
  on(name, kind, found) {
    const contig = this.contig(name), lacking = this.lacking.find((own) => own.toLowerCase() === bareName(name));
    if (contig !== undefined) return found(contig);
    return lacking && { kind, reason: `Chromosome ${lacking} was not analysed.` };
  }

  span(kind, name, contig, start, end) {
    const { axis } = this, place = { kind, name, contig, start, end, left: axis.position(contig, start), right: axis.position(contig, end) };
    if (place.left < place.right) return place;
    const chrom = axis.chrom[contig], analysed = axis.left[contig] < axis.right[contig];
    if (analysed) return { ...place, reason: `${name} lies outside what was analysed, ${axis.describe(axis.left[contig], axis.right[contig])}.` };
    return { ...place, reason: kind === "chromosome" ? `${chrom} was not analysed.` : `${name} is on ${chrom}, which was not analysed.` };
  }

  chromosome(text) {
    return this.on(text, "chromosome", (contig) => this.span("chromosome", this.axis.chrom[contig], contig, 0, this.axis.end[contig]));
  }

  // Of several with one name, the first that was analysed leads.
  named(kind, track, text) {
    if (!track) return undefined;
    track.rowsByName ??= Map.groupBy(track.name.keys(), (row) => track.name[row].toLowerCase());
    const isShown = (row) => track.left[row] < track.right[row];
    const rows = track.rowsByName.get(text.toLowerCase())?.toSorted((a, b) => isShown(b) - isShown(a)), row = rows?.[0];
    return rows && { ...this.span(kind, track.name[row], track.contig[row], track.start[row], track.end[row]), rows };
  }

  // Every analysed place that has the name of this one.
  namesakes(place) {
    const track = place.kind === "gene" ? this.genes : this.known;
    const places = place.rows?.map((row) => this.span(place.kind, track.name[row], track.contig[row], track.start[row], track.end[row]));
    return places?.filter(({ reason }) => !reason) ?? [place];
  }

  // One on a contig that the sample's tables do not have at all.
  geneElsewhere(text) {
    const [name, chrom] = this.elsewhere.find(([own]) => own.toLowerCase() === text.toLowerCase()) ?? [];
    return name && { kind: "gene", reason: `${name} is on ${chrom}, which was not analysed.` };
  }

  region(text) {
    const [, name, first, firstUnit, lastName, last, lastUnit] = text.match(REGION) ?? [];
    const bases = (number, unit) => Math.round(number.replaceAll(",", "") * ({ k: 1e3, m: 1e6, g: 1e9 }[unit?.toLowerCase()] ?? 1));
    return name && this.on(name, "region", (contig) => {
      const { axis } = this, label = `${axis.chrom[contig]}${text.slice(name.length)}`;
      if (!last) return this.span("region", label, contig, bases(first, firstUnit) - AROUND_POSITION, bases(first, firstUnit) + AROUND_POSITION);
      // In 55-56M the unit is of both ends. Only a plain number counts from 1.
      const end = bases(last, lastUnit), unit = firstUnit ?? (bases(first, lastUnit) < end ? lastUnit : undefined);
      const start = Math.max(bases(first, unit) - !unit, 0), other = lastName ? this.contig(lastName) : contig;
      if (other === undefined) return undefined;
      if (other > contig) return { kind: "region", name: label, contig, left: axis.position(contig, start), right: axis.position(other, end) };
      if (other < contig || end <= start) return { kind: "region", reason: `${label} ends before it starts.` };
      return this.span("region", label, contig, start, end);
    });
  }

  // An arm, a band with its parts, or a run of bands: 10q, 9p21, 9p21.3-p13.
  band(text) {
    const [, name, letter, number = "", last] = text.match(BAND) ?? [], kind = number ? "band" : "arm";
    return name && this.on(name, kind, (contig) => {
      const { axis, bands } = this, ends = [letter + number, last].filter(Boolean).map((end) => end.toLowerCase());
      const label = axis.common[contig] + ends.join("-"), centromere = axis.centromere[contig];
      if (!bands && !number && centromere) {
        return this.span(kind, label, contig, ...(ends[0] === "p" ? [0, centromere[0]] : [centromere[1], Infinity]));
      }
      if (!bands) return { kind, reason: `This report was made without a band file, so it cannot place ${label}.` };
      const parts = ends.map((end) => range(0, bands.name.length).filter((row) => bands.contig[row] === contig && bands.name[row].startsWith(end)));
      if (parts.some((rows) => !rows.length)) return { kind, reason: `The band file has no ${label}.` };
      return this.span(kind, label, contig, bands.start[Math.min(...parts.flat())], bands.end[Math.max(...parts.flat())]);
    });
  }

  whyUnknown(text) {
    if (!this.genes) return `“${text}” is no chromosome, band or region here. This report was made without a gene file, so it cannot find genes.`;
    return `“${text}” is no chromosome, band, region or gene of this report.`;
  }
}
