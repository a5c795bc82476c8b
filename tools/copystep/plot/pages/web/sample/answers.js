// What the page answers to a place: a gene's sentence, the calls there, or the reason why it cannot be shown.

const MOST_ANSWERS = 3;

class Answers {
  constructor({ genesSaid, evidence }, view) {
    Object.assign(this, { genesSaid, evidence, view, places: view.places });
  }

  // Genes of one name, as on X and Y, each get their own sentence.
  sentence(place) {
    if (place.reason || place.kind !== "gene") return place.reason ?? "";
    const { genes, axis } = this.places, { texts, which } = this.genesSaid, { rows } = place;
    const where = (row) => (rows.length > 1 ? ` at ${axis.chrom[genes.contig[row]]}:${commas(genes.start[row] + 1)}` : "");
    const said = rows.slice(0, MOST_ANSWERS).map((row) => `${genes.name[row]}${where(row)}: ${texts[which[row]]}`);
    return said.join(" ") + (rows.length > MOST_ANSWERS ? ` ${counted(rows.length, "gene")} have this name.` : "");
  }

  callsAt(place) {
    if (place.reason) return [];
    const table = place.kind === "gene" ? this.places.genes : this.places.known;
    const spans = place.rows?.map((row) => [table.left[row], table.right[row]]) ?? [[place.left, place.right]];
    return [...new Set(spans.flatMap((span) => rowsIn(this.view.calls, ...span)))];
  }

  // For the table. Text that is no place is looked for among the words in view.
  filter(text) {
    const place = this.places.find(text), rows = new Set(this.callsAt(place));
    return place.kind ? { keep: (row) => rows.has(row), note: this.sentence(place) } : { ifNone: `${place.reason} No row shows these words.` };
  }

  show(place, link) {
    setText("message", place ? this.sentence(place) : "");
    const rows = place && place.kind !== "region" ? this.callsAt(place).filter((row) => row !== this.view.chosen) : [];
    const links = rows.map((row) => Object.assign(element("a", this.evidence.headline[row]), { href: link(row) }));
    byId("calls-here").replaceChildren(...(rows.length > MOST_ANSWERS ? [`${counted(rows.length, "call")} overlap ${place.name}.`] : links));
  }
}
